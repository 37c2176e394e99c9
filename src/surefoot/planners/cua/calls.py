"""What the planner and the vendors' adapters say to each other."""

from __future__ import annotations

import base64
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from surefoot.results import Action

if TYPE_CHECKING:
    from surefoot.planners.cua.screen import Screen

Json = dict[str, Any]


@dataclass(frozen=True)
class SafetyCheck:
    """What `on_safety_check` is asked about: a call that the vendor wants a person to confirm."""

    provider: str
    code: str | None
    message: str  # the vendor's reason
    url: str
    actions: list[Action]  # what runs if the answer is yes


@dataclass(frozen=True)
class Function:
    """A tool of ours, offered beside the vendor's own."""

    name: str
    description: str
    parameters: Json


@dataclass
class Call:
    """One tool call in a reply. The planner fills in the second half before it is answered."""

    raw: Json  # as the vendor sent it
    verbs: list[tuple[str, Any]]  # each thing that it asks for: a name and its arguments
    native: bool  # of the vendor's own tool, not a function of ours
    reason: str | None = None
    flags: list[tuple[str | None, str]] = field(default_factory=list)  # code and reason
    blocked: bool = False  # flagged so that no person's consent will do

    actions: list[Action] = field(default_factory=list)
    confirmed: bool = False
    text: str = ""  # empty if it worked and there is no more to say
    failed: bool = False
    skipped: bool = False  # an earlier call failed
    image: bytes | None = None
    url: str = ""  # of the page afterwards


@dataclass(frozen=True)
class News:
    """What the model hears of besides the results of its calls."""

    browser: str  # untrusted
    notes: str  # our own words

    def __str__(self) -> str:
        fenced = self.browser and f"<browser>\n{self.browser}\n</browser>"
        return "\n".join(filter(None, [fenced, self.notes]))


@dataclass
class Reply:
    raw: Json
    tokens: dict[str, int]  # as `Meter.add` takes them
    content: list[Json] = field(default_factory=list)  # to be sent back unchanged
    calls: list[Call] = field(default_factory=list)
    text: str = ""
    thinking: str = ""
    refusal: str = ""  # if so, why
    unfinished: str = ""  # if so, why; none of it may run


class Vendor(ABC):
    """One conversation in a vendor's protocol. It translates, and decides nothing."""

    current_model: ClassVar[str]
    has_verbs_for: ClassVar[tuple[str, ...]] = ()  # actions that need no function of ours
    # The longest side of a screenshot, and its area in squares of 28 pixels.
    image_limits: tuple[int, int] = (2000, 3100)

    def __init__(self, client: Any, model: str, system: str, functions: Sequence[Function]):
        self.client = client
        self.model = model
        self.system = system
        self.functions = functions
        self.history: list[Json] = []
        self.images = self.image_bytes = 0  # in the history

    def begin(self, text: str, picture: bytes) -> None:
        """Start the conversation, or start it again."""
        self.history, self.images, self.image_bytes = [], 0, 0
        self.say(text, picture)

    def count(self, picture: bytes) -> bytes:
        """Note that a PNG goes into the history."""
        self.images += 1
        self.image_bytes += len(picture)
        return picture

    def encode(self, picture: bytes) -> str:
        return base64.b64encode(self.count(picture)).decode()

    @abstractmethod
    def say(self, text: str, picture: bytes | None = None) -> None:
        """Add a message of the user's."""

    @abstractmethod
    def answer(self, calls: list[Call], news: News, picture: bytes) -> None:
        """Add the results of the last reply's calls, with the screen as they left it."""

    @abstractmethod
    async def request(self, screen: Screen) -> Reply:
        """Send the history. Raises whatever the SDK does, and anything at a malformed reply."""

    @abstractmethod
    def translate(self, verb: str, arguments: Json, screen: Screen) -> Action:
        """One of the vendor's own verbs as an action. Raises `ValueError` and the like."""

    def do_without(self, error: Exception) -> bool:
        """Drop an optional setting that the API has turned down. False if there is none."""
        return False
