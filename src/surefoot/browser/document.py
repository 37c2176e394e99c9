"""One document in one frame, and the observer that lives in it."""

from __future__ import annotations

import asyncio
import json
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error as PlaywrightError

from surefoot.browser.scripts import causes_source
from surefoot.errors import ActionError

if TYPE_CHECKING:
    from surefoot.browser.connection import Connection
    from surefoot.browser.tab import Tab

_HOOK = 'globalThis[Symbol.for("surefoot")]'
_WALK_S_PER_ELEMENT = 2e-4  # generous: searching a huge page must not pass for a frozen tab
_WITH_SHADOW_ROOTS = {
    "serialization": "deep",
    "maxDepth": 2,
    "additionalParameters": {"maxNodeDepth": 0, "includeShadowTree": "none"},
}


class DocumentGone(ActionError):
    def __init__(self) -> None:
        super().__init__("the page has changed, and the element is gone")


class Document:
    def __init__(self, connection: Connection, frame_id: str, context: dict[str, Any]) -> None:
        self.connection = connection
        self.frame_id = frame_id
        self.origin: str = "null" if context["origin"] == "://" else context["origin"]
        self.page_world: dict[str, Any] = context
        self.our_world: dict[str, Any] | None = None
        self.url = ""  # when it was last surveyed
        self._elements = 0  # at the last survey
        self.alive = True
        self.parent: tuple[Document, int] | None = None  # the frame's element, once it is seen
        self.child_frames: dict[int, str] = {}  # frame ids, by their elements' numbers
        self.silent_frames: set[int] = set()  # the elements of those that did not answer
        self._refs: dict[int, int] = {}
        self._lent = False

    @property
    def tab(self) -> Tab:
        return self.connection.tab

    def ref_of(self, node: int) -> int:
        if node not in self._refs:
            self._refs[node] = next(self.tab.refs)
        return self._refs[node]

    async def call(self, name: str, *args: Any, patience: float = 0, gesture: bool = False) -> Any:
        """Call a function of the observer. `patience` is how long it may wait by design."""
        reply = await self._invoke(name, args, patience, {"userGesture": gesture})
        return json.loads(reply["value"])

    def post(self, name: str) -> None:
        """Call a function of the observer without waiting for it."""
        call = {"expression": f"{name}()", "uniqueContextId": self._ours()["uniqueId"]}
        self.connection.post("Runtime.evaluate", call)

    async def survey(self, question: dict[str, Any]) -> dict[str, Any]:
        """Walk the document, and again for as long as that turns up closed shadow roots."""
        patience = question.get("patience", 0) / 1000 + self._elements * _WALK_S_PER_ELEMENT
        options = {"serializationOptions": _WITH_SHADOW_ROOTS, "objectGroup": "surefoot"}
        waited = False
        for _ in range(20):
            reply = await self._invoke("survey", [question], patience, options)
            self.connection.post("Runtime.releaseObjectGroup", {"objectGroup": "surefoot"})
            text, *hosts = (item.get("value") for item in reply["deepSerializedValue"]["value"])
            answer: dict[str, Any] = json.loads(text)
            waited = answer["waited"] = waited or answer.get("waited", False)
            roots = [host["shadowRoot"]["value"] for host in hosts if host.get("shadowRoot")]
            if not (closed := [root for root in roots if root["mode"] == "closed"]):
                break
            await asyncio.gather(*(self._open_root(root["backendNodeId"]) for root in closed))
        self.url, self._elements = answer.get("url", ""), answer.get("count", 0)
        return answer

    async def frame_id_of(self, node: int) -> str | None:
        if node not in self.child_frames:
            element = await self._run(self._ours(), "nodeOf", [{"value": node}])
            if "objectId" not in element:
                return None
            described = await self._send("DOM.describeNode", {"objectId": element["objectId"]})
            if not (frame_id := described["node"].get("frameId")):
                return None
            self.child_frames[node] = frame_id
        return self.child_frames[node]

    def lend_listeners(self) -> None:
        """Only the inspector's console can list listeners, so it lends its function to the hook."""
        if self._lent:
            return
        self._lent = True
        lend = {
            "expression": f"{_HOOK}.lend(getEventListeners), 0",
            "includeCommandLineAPI": True,
            "uniqueContextId": self.page_world["uniqueId"],
            "silent": True,
        }
        if self.connection.predates_hook(self):
            lend["expression"] = f"{causes_source()};{lend['expression']}"
        self.connection.post("Runtime.evaluate", lend)

    async def _invoke(
        self, name: str, args: Any, patience: float, options: dict[str, Any]
    ) -> dict[str, Any]:
        self.lend_listeners()
        arguments = [{"value": name}, {"value": json.dumps(args)}]
        return await self._run(self._ours(), "callObserver", arguments, patience, options)

    async def _open_root(self, backend_id: int) -> None:
        async def hand_to(world: dict[str, Any], function: str) -> None:
            node = {"backendNodeId": backend_id, "executionContextId": world["id"]}
            root = (await self._send("DOM.resolveNode", node))["object"]
            await self._run(world, function, [{"objectId": root["objectId"]}])

        await asyncio.gather(
            hand_to(self._ours(), "adoptClosedRoot"),
            hand_to(self.page_world, f"{_HOOK}?.answerIn ?? Boolean"),
        )

    def _ours(self) -> dict[str, Any]:
        if not self.alive or self.our_world is None:
            raise DocumentGone
        return self.our_world

    async def _run(
        self,
        world: dict[str, Any],
        function: str,
        arguments: list[dict[str, Any]],
        patience: float = 0,
        options: dict[str, Any] | None = None,
    ) -> dict[str, Any]:
        params = {
            "functionDeclaration": function,
            "uniqueContextId": world["uniqueId"],
            "arguments": arguments,
            "awaitPromise": True,
            **(options or {}),
        }
        reply = await self._send("Runtime.callFunctionOn", params, patience)
        if details := reply.get("exceptionDetails"):
            fault = details.get("exception", {}).get("description", details["text"])
            if "surefoot:gone" in fault:
                raise DocumentGone
            raise ActionError(f"the page could not be read ({fault[:600]})")
        return dict(reply["result"])

    async def _send(
        self, method: str, params: dict[str, Any], patience: float = 0
    ) -> dict[str, Any]:
        try:
            return await self.tab.race(self.connection.session.send(method, params), patience)
        except PlaywrightError:
            raise DocumentGone from None
