"""An extraction that is no part of a task."""

from __future__ import annotations

from typing import Any

from surefoot.agent.options import AgentOptions, check_instruction
from surefoot.agent.workspace import Workspace
from surefoot.errors import ActionError, Stop, UsageError
from surefoot.extraction import Extractor
from surefoot.models.config import resolve_model
from surefoot.models.meter import Meter
from surefoot.models.output import OutputSchema


class Extraction:
    """Making one raises for the caller's mistakes, and touches no page."""

    def __init__(
        self,
        options: AgentOptions,
        instruction: str,
        schema: Any,
        next_page: str | None,
        max_pages: int | None,
    ) -> None:
        if next_page is not None and not (isinstance(next_page, str) and next_page.strip()):
            raise UsageError('next_page must be the label of a link or button, such as "Next".')
        if max_pages is not None and not (next_page and type(max_pages) is int and max_pages > 0):
            raise UsageError("max_pages must be a whole number of 1 or more, and needs next_page.")
        self._request = check_instruction(instruction), next_page, max_pages
        self._output = OutputSchema(schema)
        if not (choice := resolve_model(options.get("model"))):
            raise UsageError(
                "Extraction needs a model. Set a key such as OPENAI_API_KEY, or name a model with "
                "--model, model= or SUREFOOT_MODEL."
            )
        self.meter = Meter()
        self.gaps: list[str] = []  # what was not read, a sentence each
        self._extractor = Extractor(self._output, choice, self.meter)

    async def run(self, workspace: Workspace) -> Any:
        """The validated object, or text when there is no schema."""
        try:
            async with workspace.open() as self._extractor.executor:
                found = await self._extractor.read(*self._request, whole=True)
        except (ActionError, Stop) as error:
            reason = workspace.vault.redact(str(error)).removesuffix(".")
            raise ActionError(f"The extraction failed: {reason}.") from None
        self.gaps = found.gaps
        return self._output.validate(found.data)
