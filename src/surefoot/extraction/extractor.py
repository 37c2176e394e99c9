"""The `extract` action, and the data that it keeps out of the prompt for `finish`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from surefoot.actions.context import ActionContext
from surefoot.actions.executor import Executor
from surefoot.actions.listing import read_listing
from surefoot.actions.registry import action
from surefoot.errors import ActionError
from surefoot.extraction import merging
from surefoot.extraction.parts import parts_of
from surefoot.extraction.reader import Reader, fitted
from surefoot.extraction.scrolling import read_scrolled
from surefoot.models.chat import ChatModel
from surefoot.models.config import ModelChoice
from surefoot.models.meter import Meter
from surefoot.models.output import OutputSchema
from surefoot.models.schemas import compact
from surefoot.results import Action
from surefoot.view.elements import View

# How many characters of an extract the planner is shown.
_DATA_SHOWN = 400
_TEXT_SHOWN = 2_000


@dataclass(frozen=True)
class Extract:
    data: Any  # JSON in the form of the schema, or else text
    pages: list[View]
    gaps: list[str]  # what was not read, a sentence each


async def _go_on() -> None: ...


class Extractor:
    """Lives for one run, which sets `executor` once it has one."""

    executor: Executor

    def __init__(
        self, output: OutputSchema, choice: ModelChoice | None = None, meter: Meter | None = None
    ) -> None:
        self.kept: list[Extract] = []
        self.before_request: Callable[[], Awaitable[None]] = _go_on  # may hold or end the run
        # Reads the next extract's pages in place of the model, or gives None to leave them to it.
        self.shortcut: Callable[[list[View]], Any] | None = None
        self._output = output
        self._choice = choice
        self._meter = meter or Meter()

    @action(effect="read")
    async def extract(
        self,
        ctx: ActionContext,
        instruction: Annotated[str, Field(min_length=1)],
        next_page: str | None = None,
        max_pages: Annotated[int, Field(ge=1)] | None = None,
    ) -> str:
        """Reads long lists or a PDF whole, for finish's extracted. next_page: the pager's label."""
        found = await self.read(ctx.fill(instruction), next_page and ctx.fill(next_page), max_pages)
        self.kept.append(found)
        ctx.outcome.extract = found.data
        is_text = isinstance(found.data, str)
        text, most = (found.data, _TEXT_SHOWN) if is_text else (compact(found.data), _DATA_SHOWN)
        size = f"{len(text)} characters" if is_text else f"{_count_records(found.data)} records"
        kept = f"kept {size} from {len(found.pages)} page{'s' * (len(found.pages) > 1)}"
        shown = f"It is: {text}" if len(text) <= most else f"It begins: {text[:most]}…"
        return " ".join([f"{kept}; finish with extracted=[{len(self.kept)}].", *found.gaps, shown])

    async def read(
        self, instruction: str, next_page: str | None, max_pages: int | None, *, whole: bool = False
    ) -> Extract:
        """Unless `whole`, the data may lack fields of the schema, which other pages may hold."""
        context = self.executor.context
        shortcut, self.shortcut = self.shortcut, None
        if not shortcut:
            self._model()  # before any page is turned
        listing = await read_listing(self.executor, next_page, max_pages)
        if not (max_pages and listing.gaps):  # or scrolling might load what was to be left out
            await read_scrolled(context, listing)
        data = shortcut(listing.pages) if shortcut else None
        if data is None:
            parts = [p for page in listing.pages for p in parts_of(page, context.viewer.notation)]
            async with ChatModel(self._model(), self._meter) as chat:
                redact = context.vault.redact
                reader = Reader(chat, instruction, self._output, redact, self.before_request)
                data = await reader.read(parts, whole=whole)
        if data in (None, "") and self._output.json_schema is None:
            raise ActionError(" ".join(["The page does not show that.", *listing.gaps]))
        data = context.vault.redact_data(data)
        return Extract(fitted(self._output, data) if whole else data, listing.pages, listing.gaps)

    def fill(self, finish: Action) -> Action:
        """The `finish`, with the data that it refers to as its output."""
        fields = finish.arguments
        numbers = fields.pop("extracted", None)
        if not numbers or fields.get("success") is False:
            return Action(type=finish.type, **fields)
        chosen = self._numbered(numbers if isinstance(numbers, list) else [numbers])
        if self._output.json_schema is None:
            data = "\n".join(str(each.data) for each in chosen)
        else:
            data = _completed(merging.merge([each.data for each in chosen]), fields.get("output"))
            if merging.is_disputed(data):
                raise ActionError("Those extracts disagree. Give the fields in question in output.")
            data = fitted(self._output, data)
        gaps = dict.fromkeys(gap for each in chosen for gap in each.gaps)
        message = " ".join([str(fields.get("message", "")), *gaps]).strip()
        return Action(type=finish.type, **fields | {"output": data, "message": message})

    def _numbered(self, numbers: list[Any]) -> list[Extract]:
        known = {str(number): each for number, each in enumerate(self.kept, 1)}
        wanted = dict.fromkeys(map(str, numbers))
        if not wanted.keys() <= known.keys():
            made = ", ".join(known) or "none; use extract first"
            raise ActionError(f"`extracted` takes the numbers of the extracts so far: {made}.")
        return [known[number] for number in wanted]

    def _model(self) -> ModelChoice:
        if self._choice is None:
            raise ActionError("it needs a model; set one with --model, model= or SUREFOOT_MODEL")
        return self._choice


def _completed(data: Any, given: Any) -> Any:
    """The planner's own output adds to the data, and never stands in for its records."""
    if not (isinstance(data, dict) and isinstance(given, dict)):
        return data
    own = {
        key: _completed(data[key], value) if isinstance(data.get(key), dict) else value
        for key, value in given.items()
        if value not in (None, "") and not (isinstance(data.get(key), list) and data[key])
    }
    return data | own


def _count_records(data: Any) -> int:
    if isinstance(data, dict):
        return sum(len(value) for value in data.values() if isinstance(value, list)) or 1
    return len(data) if isinstance(data, list) else 1
