"""What comes of a row."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel

from surefoot.errors import ActionError
from surefoot.models.output import OutputSchema
from surefoot.results import StopReason, Usage

RowStatus = Literal["completed", "failed", "interrupted", "pending"]


class Report(BaseModel):
    """A try at a row, as the row function gives it and the journal keeps it."""

    status: RowStatus
    stop_reason: StopReason | None = None
    output: Any = None
    message: str = ""
    usage: Usage | None = None
    seconds: float = 0
    acted: bool = False  # whether it had begun an action that may change something
    recording: Literal["recorded", "replayed", "repaired", "extended"] | None = None
    downloads: list[Path] = []

    @property
    def completed(self) -> bool:
        return self.status == "completed"

    @property
    def tokens(self) -> int:
        return self.usage.input_tokens + self.usage.output_tokens if self.usage else 0

    @property
    def cost_usd(self) -> float | None:
        """None when the model's price is unknown."""
        return self.usage.cost_usd if self.usage else 0

    def typed(self, schema: OutputSchema) -> Self:
        """With the output as the user's type again, after it has been JSON."""
        if self.completed and schema.json_schema is not None:
            with suppress(ActionError):  # the schema has changed since
                self.output = schema.validate(self.output)
        return self


class RowResult(Report):
    """A row of a batch. `interrupted` may have been submitted; `pending` has not been."""

    row: int  # its place among the rows, from 1
    values: dict[str, str]
    earlier: bool = False  # whether it was settled by an earlier run of the batch


def cut_off(cause: str, stop_reason: StopReason = "error") -> Report:
    message = (
        f"{cause} The row had begun to act and may have been submitted: "
        "check the site before you use --retry."
    )
    return Report(status="interrupted", stop_reason=stop_reason, message=message, acted=True)


def total(usages: Iterable[Usage | None]) -> Usage | None:
    parts = [usage.model_dump() for usage in usages if usage]
    columns = {name: [part[name] for part in parts] for name in Usage.model_fields}
    sums = {name: None if None in column else sum(column) for name, column in columns.items()}
    return Usage.model_validate(sums) if parts else None
