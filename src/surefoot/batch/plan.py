"""A batch's settings and rows, checked before anything is touched."""

from __future__ import annotations

import difflib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, cast

from surefoot.agent.options import (
    AgentOptions,
    StrPath,
    TaskParams,
    check_instruction,
    check_options,
    check_params,
)
from surefoot.batch import temporal
from surefoot.batch.job import Job
from surefoot.batch.output import Output
from surefoot.batch.rows import RowSource, column_id, read_rows
from surefoot.browser.session import BrowserProvider
from surefoot.errors import UsageError
from surefoot.models.output import OutputSchema
from surefoot.placeholders import PLACEHOLDER

Retry = Literal["interrupted", "failed", "all"]
WORKERS = 4
TEMPORAL_WORKERS = 16
MAX_WORKERS = 500
_KEPT_HERE = ("secrets", "variables", "recording", "recording_mode", "max_cost_usd")


class BatchOptions(AgentOptions, TaskParams, total=False):
    """An agent's options, a task's parameters, and these. docs/batches.md describes each key."""

    url: StrPath | None
    out: StrPath | None
    setup: str | None
    workers: int | None
    key: str | Sequence[str] | None
    retry: Retry | None
    fresh: bool
    encoding: str | None
    browser_provider: Literal["local", "hyperbrowser"] | BrowserProvider | None
    temporal: str | None
    queue: str | None
    worker_secrets: Sequence[str]


class Plan:
    def __init__(self, source: RowSource, instruction: str, given: BatchOptions) -> None:
        self.options, self.params = _split(given)
        self.provider = given.get("browser_provider")
        self.temporal, self.queue = given.get("temporal"), given.get("queue")
        self.fresh = bool(given.get("fresh"))
        self.retry = _retried(given.get("retry"))
        self.workers = check_workers(given.get("workers"), bool(self.temporal))
        self.schema = OutputSchema(self.params.get("output_schema"))
        self.secrets = [*self.options.get("secrets", ()), *given.get("worker_secrets", ())]
        self.job = _job(instruction, given, self.secrets)

        if self.temporal == "":
            raise UsageError("Temporal's address is empty. Give one, such as localhost:7233.")
        if self.temporal:
            _check_for_temporal({**self.options, **self.params, "browser": self.provider})
        elif given.get("worker_secrets") or self.queue:
            raise UsageError("A queue and workers' secrets are for Temporal. Add --temporal.")

        key = given.get("key") or ()
        self.key = [key] if isinstance(key, str) else list(key)
        if not (columns := self.job.columns(self.secrets)):
            raise UsageError(
                f"The instruction {instruction[:60]!r} names no column, so all rows are alike. "
                'Write a column\'s name in braces: "Add the user {name}".'
            )
        self.rows = read_rows(source, columns, self.key, given.get("encoding"))
        if not self.rows:
            raise UsageError("There are no rows to run. Put at least one below the header.")

        out, recording = given.get("out"), self.params.get("recording")
        self.output = Output(Path(out).expanduser(), self.rows) if out else None
        self.recording = Path(recording).expanduser() if recording else None
        for other in (source, recording) if out else ():
            if isinstance(other, str | os.PathLike) and _is_same(other, cast(StrPath, out)):
                raise UsageError(f"The results would replace {other}. Give another --out.")

    @property
    def identity(self) -> dict[str, Any]:
        """What a row's result stands for. With any of it changed, it is another batch."""
        return {
            "instruction": " ".join(self.job.instruction.split()),
            "--url": self.job.url,
            "--var": self.job.constants_in(self.job.instruction, self.job.url),
            "--key": sorted(set(map(column_id, self.key))),
        }


def _split(given: Mapping[str, Any]) -> tuple[AgentOptions, TaskParams]:
    known = BatchOptions.__annotations__
    for name in given.keys() - known.keys():
        near = difflib.get_close_matches(name, known, n=1, cutoff=0)
        raise UsageError(f"Unknown option {name!r}. Did you mean {near[0]!r}?")
    for_task = TaskParams.__annotations__.keys()
    ours = known.keys() - AgentOptions.__annotations__.keys()
    options = check_options({name: value for name, value in given.items() if name not in ours})
    return options, check_params({name: given[name] for name in given.keys() & for_task})


def _job(instruction: str, given: BatchOptions, secrets: list[str]) -> Job:
    url, setup = given.get("url"), given.get("setup")
    job = Job(
        instruction=check_instruction(instruction),
        url=None if url is None else os.fspath(url).strip(),
        setup=None if setup is None else check_instruction(setup),
        constants={name: str(value) for name, value in (given.get("variables") or {}).items()},
    )
    for name in job.columns(()):
        if f"{{{{{name}}}}}" in f"{job.instruction} {job.url}":
            raise UsageError(f"Write {{{name}}} in single braces: a second pair would stay text.")
    if leaked := set(PLACEHOLDER.findall(job.url or "")) & set(secrets):
        raise UsageError(f"The secret {{{min(leaked)}}} cannot go into an address.")
    job.address(dict.fromkeys(job.unfilled(job.url or "", ()), "any"))
    if job.setup and not job.url:
        raise UsageError("A setup begins on the rows' page, so it needs --url.")
    if unknown := job.unfilled(job.setup or "", secrets):
        raise UsageError(
            f"The setup runs once for all rows, so {{{unknown[0]}}} cannot be a column. "
            "Give it with --secret or --var."
        )
    return job


def _check_for_temporal(settings: dict[str, Any]) -> None:
    temporal.require_sdk()
    if not isinstance(settings.get("model", ""), str):
        raise UsageError("Keys stay on the workers, so give the model as 'provider/name'.")
    for name, value in settings.items():
        known = (*temporal.SENT_OPTIONS, *temporal.SENT_PARAMS, *_KEPT_HERE)
        if name not in known and temporal.is_set(name, value):
            raise UsageError(
                f"With Temporal the rows run on the workers, so a setting for {name} would have "
                "no effect here. Give it to `surefoot worker`."
            )


def _retried(retry: object) -> tuple[str, ...]:
    if retry in (None, False):
        return ()
    if retry in ("all", True):
        return ("interrupted", "failed")
    if retry not in ("interrupted", "failed"):
        raise UsageError(f"retry must be 'interrupted', 'failed' or 'all', not {retry!r}.")
    return (str(retry),)


def check_workers(workers: int | None, on_temporal: bool = False) -> int:
    if workers is None:
        return TEMPORAL_WORKERS if on_temporal else WORKERS
    if type(workers) is not int or not 1 <= workers <= MAX_WORKERS:
        raise UsageError(f"workers must be from 1 to {MAX_WORKERS}, not {workers!r}.")
    return workers


def _is_same(first: StrPath, second: StrPath) -> bool:
    one, other = Path(first).expanduser(), Path(second).expanduser()
    both_exist = one.exists() and other.exists()
    return one.samefile(other) if both_exist else one.resolve() == other.resolve()
