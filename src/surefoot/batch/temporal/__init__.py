"""Batches on many machines. Only this package's modules import Temporal's SDK."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from surefoot.errors import UsageError

QUEUE = "surefoot"

# What a batch may ask of its workers. All else is for each worker's own flags.
SENT_OPTIONS = (
    *("model", "mode", "direct", "vision", "system_prompt", "wait_between_actions_ms"),
    *("allowed_domains", "strict_domains"),
)
SENT_PARAMS = ("max_steps", "max_actions", "timeout_s", "output_schema")
_DEFAULTS = {"mode": "dom", "downloads_dir": Path("downloads"), "debug_dir": Path("debug")}


def is_set(name: str, value: object) -> bool:
    return value is not None if name == "direct" else bool(value) and value != _DEFAULTS.get(name)


def pick(names: tuple[str, ...], settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: settings[name] for name in names if is_set(name, settings.get(name))}


def require_sdk() -> None:
    if find_spec("temporalio") is None:
        raise UsageError("Temporal's SDK is missing. Run `pip install 'surefoot[temporal]'`.")
