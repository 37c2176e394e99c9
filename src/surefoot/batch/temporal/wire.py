"""What goes through Temporal, and so into its history: never a secret, a key or a cookie."""

from __future__ import annotations

import asyncio
import base64
import uuid
import zlib
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from temporalio.client import Client
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.envconfig import ClientConfig

from surefoot.batch.job import Job
from surefoot.batch.results import Report
from surefoot.batch.runner import Order
from surefoot.errors import SurefootError

MAX_PAYLOAD_BYTES = 1_500_000  # the server refuses 2 MB
CONNECT_S = 20.0


class Copy(BaseModel):
    """A recording on its way. Of two copies in one run of a batch, the higher version is newer."""

    version: int = 0
    packed: str = ""

    @classmethod
    def of(cls, path: Path, version: int) -> Copy:
        packed = base64.b64encode(zlib.compress(path.read_bytes())) if path.exists() else b""
        return cls(version=version, packed=packed.decode())


class Replica:
    """A machine's own file of the batch's recording."""

    def __init__(self, path: Path, copy: Copy) -> None:
        self.path, self.copy = path, copy

    def adopt(self, copy: Copy | None) -> None:
        if copy and copy.packed and copy.version > self.copy.version:
            draft = self.path.with_name(f".{self.path.name}.{uuid.uuid4().hex[:8]}")
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(zlib.decompress(base64.b64decode(copy.packed)))
            draft.replace(self.path)
            self.copy = copy

    def notice_changes(self) -> None:
        if (now := Copy.of(self.path, self.copy.version + 1)).packed != self.copy.packed:
            self.copy = now


class Assignment(BaseModel):
    run_id: str  # of this run of the batch: its rows share a sign-in and a recording
    job: Job
    options: dict[str, Any]
    params: dict[str, Any]
    secrets: list[str]  # the names of those that a worker must have
    order: Order
    recording: Copy


class Answer(BaseModel):
    report: Report
    recording: Copy | None = None  # if the worker has a newer one


def is_too_large(message: BaseModel) -> bool:
    return len(message.model_dump_json().encode()) > MAX_PAYLOAD_BYTES


async def connect(address: str) -> Client:
    """The namespace, TLS and API key come from Temporal's own variables and profiles."""
    try:
        config = ClientConfig.load_client_connect_config()
        config["target_host"] = address
        async with asyncio.timeout(CONNECT_S):
            return await Client.connect(**config, data_converter=pydantic_data_converter)
    except (RuntimeError, ValueError, TimeoutError) as error:
        raise SurefootError(
            f"Cannot reach Temporal at {address}: {error or 'no answer'}. "
            "Check the address, or start a server with `temporal server start-dev`."
        ) from None
