"""Groups of flags that several commands take, each with the settings that it stands for."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from surefoot.actions.mcp_config import servers_in
from surefoot.actions.outcome import ApprovalRequest
from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.browser.cdp import CdpOptions
from surefoot.browser.hyperbrowser import HyperbrowserConfig
from surefoot.browser.launch import LocalOptions
from surefoot.browser.session import BrowserProvider
from surefoot.cli import terminal
from surefoot.errors import UsageError
from surefoot.planners.cua import SafetyCheck
from surefoot.safety.secrets import Secret


def _flag(panel: str, name: str, metavar: str | None, text: str) -> Any:
    return Option(name, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


@dataclass
class BrowserFlags:
    headed: Annotated[bool, _flag("Browser", "--headed", None, "Show the window.")] = False
    storage_state: Annotated[
        Path | None, _flag("Browser", "--storage-state", "FILE", "Load what `login` saved.")
    ] = None
    profile: Annotated[
        Path | None, _flag("Browser", "--profile", "DIR", "Keep logins in this profile folder.")
    ] = None
    hyperbrowser: Annotated[
        bool, _flag("Browser", "--hyperbrowser", None, "Rent a browser from Hyperbrowser.")
    ] = False
    cdp: Annotated[
        str | None, _flag("Browser", "--cdp", "URL", "Attach to a browser that is running.")
    ] = None

    def provider(self) -> BrowserProvider:
        local = self.headed or self.storage_state or self.profile
        if sum(map(bool, (local, self.hyperbrowser, self.cdp is not None))) > 1:
            raise UsageError(
                "Choose one browser: --hyperbrowser, --cdp, or a local one "
                "(--headed, --storage-state, --profile)."
            )
        if self.hyperbrowser:
            return HyperbrowserConfig(on_live_url=lambda url: terminal.say(f"Live view: {url}"))
        if self.cdp is not None:
            return CdpOptions(self.cdp)
        return LocalOptions(
            headless=not self.headed, storage_state=self.storage_state, user_data_dir=self.profile
        )


@dataclass
class ModelFlags:
    model: Annotated[
        str | None,
        _flag(
            "Model", "--model", "PROVIDER/NAME", "Default: SUREFOOT_MODEL, or the key that is set."
        ),
    ] = None
    mode: Annotated[
        Literal["dom", "cua"],
        _flag("Model", "--mode", "dom|cua", "Read the page as text (default), or use screenshots."),
    ] = "dom"
    vision: Annotated[
        bool, _flag("Model", "--vision", None, "Add a screenshot to the text at every step.")
    ] = False
    mcp: Annotated[
        Path | None, _flag("Model", "--mcp", "FILE", "Offer the tools of these mcpServers (JSON).")
    ] = None

    def options(self) -> AgentOptions:
        servers = _read_servers(self.mcp) if self.mcp else []
        return AgentOptions(
            model=self.model, mode=self.mode, vision=self.vision, mcp_servers=servers
        )


@dataclass
class PolicyFlags:
    secret: Annotated[
        list[str] | None,
        _flag("Safety", "--secret", "NAME[@DOMAIN]", "Type this environment variable for {NAME}."),
    ] = None
    allow: Annotated[
        list[str] | None,
        _flag("Safety", "--allow", "DOMAIN", "Open only these hosts, such as *.example.com."),
    ] = None
    strict_domains: Annotated[
        bool, _flag("Safety", "--strict-domains", None, "Limit images, scripts and fetches too.")
    ] = False
    file: Annotated[
        list[Path] | None, _flag("Safety", "--file", "PATH", "A file that may be uploaded.")
    ] = None
    downloads_dir: Annotated[
        Path, _flag("Safety", "--downloads-dir", "DIR", "Where downloads go. Default: downloads.")
    ] = Path("downloads")

    def options(self) -> AgentOptions:
        return AgentOptions(
            secrets=_secrets(self.secret or []),
            allowed_domains=self.allow or None,
            strict_domains=self.strict_domains,
            downloads_dir=self.downloads_dir,
        )

    def params(self) -> TaskParams:
        return TaskParams(files=self.file or [])


@dataclass
class PersonFlags:
    """For commands that have the terminal to themselves."""

    confirm: Annotated[
        bool, _flag("Safety", "--confirm", None, "Ask before each action that changes something.")
    ] = False
    ask: Annotated[
        bool, _flag("Safety", "--ask", None, "Let the model ask you for a code or for help.")
    ] = False

    def options(self) -> AgentOptions:
        return AgentOptions(
            approve=_confirm if self.confirm else None,
            ask_user=_ask if self.ask else None,
            on_safety_check=_confirm_check if os.isatty(0) else None,
        )


@dataclass
class LimitFlags:
    max_steps: Annotated[int, _flag("Limits", "--max-steps", "N", "Model turns. Default: 20.")] = 20
    timeout: Annotated[float | None, _flag("Limits", "--timeout", "SECONDS", "Time.")] = None
    max_cost: Annotated[float | None, _flag("Limits", "--max-cost", "USD", "Money.")] = None

    def params(self) -> TaskParams:
        return TaskParams(
            max_steps=self.max_steps, timeout_s=self.timeout, max_cost_usd=self.max_cost
        )


@dataclass
class TaskFlags:
    var: Annotated[
        list[str] | None, _flag("Task", "--var", "NAME=VALUE", "The value of {NAME}.")
    ] = None
    schema: Annotated[
        Path | None, _flag("Task", "--schema", "FILE", "A JSON Schema for the answer.")
    ] = None
    recording: Annotated[
        Path | None, _flag("Task", "--recording", "FILE", "Replay this file, or else record it.")
    ] = None
    recording_mode: Annotated[
        Literal["auto", "strict", "overwrite"],
        _flag("Task", "--recording-mode", "MODE", "auto (default), strict or overwrite."),
    ] = "auto"

    def params(self) -> TaskParams:
        return TaskParams(
            variables=_variables(self.var or []),
            output_schema=read_schema(self.schema) if self.schema else None,
            recording=self.recording,
            recording_mode=self.recording_mode,
        )


@dataclass
class DebugFlags:
    debug: Annotated[
        bool, _flag("Debugging", "--debug", None, "Save every step, and a report.html.")
    ] = False
    debug_dir: Annotated[
        Path, _flag("Debugging", "--debug-dir", "DIR", "Where --debug saves. Default: debug.")
    ] = Path("debug")
    highlight_cursor: Annotated[
        bool, _flag("Debugging", "--highlight-cursor", None, "Show the pointer as a red dot.")
    ] = False

    def options(self) -> AgentOptions:
        return AgentOptions(debug=self.debug)

    def params(self) -> TaskParams:
        return TaskParams(debug_dir=self.debug_dir, highlight_cursor=self.highlight_cursor)


def _read_json(path: Path, what: str) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(
            f"Cannot read {what} {path}: {error.strerror}. Give the path of a JSON file."
        ) from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"Cannot read {what} {path} as JSON: {error}.") from None


def _read_servers(path: Path) -> list[dict[str, Any]]:
    return servers_in(_read_json(path, "the MCP servers in"), path)


def read_schema(path: Path) -> dict[str, Any]:
    schema = _read_json(path, "the schema")
    if not isinstance(schema, dict):
        raise UsageError(f'{path} must hold a JSON Schema, such as {{"type": "string"}}.')
    return schema


def _variables(pairs: list[str]) -> dict[str, str]:
    variables: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or not name.strip():
            raise UsageError(f"--var {pair!r} lacks a name or a value. Write --var NAME=VALUE.")
        if variables.setdefault(name.strip(), value) != value:
            raise UsageError(f"--var {name} is given twice, with different values. Keep one.")
    return variables


def secret_names(entries: list[str]) -> list[str]:
    if any("=" in entry for entry in entries):
        raise UsageError(
            "--secret takes the name of an environment variable, never its value. "
            "Set NAME in the environment or in .env, and write --secret NAME."
        )
    return [entry.partition("@")[0] for entry in entries]


def _secrets(entries: list[str]) -> dict[str, Secret]:
    domains: dict[str, list[str]] = {}
    for name, entry in zip(secret_names(entries), entries):
        _, at, domain = entry.partition("@")
        if not os.environ.get(name):
            # With `--secret $NAME`, the shell has put the secret itself here.
            which = name if re.fullmatch(r"[A-Z][A-Z_]+\d?", name) else "NAME (with no $)"
            raise UsageError(f"--secret {which}: set that variable, in the environment or in .env.")
        domains.setdefault(name, []).extend([domain] if at else [])
    return {name: Secret(os.environ[name], hosts or None) for name, hosts in domains.items()}


async def _confirm(request: ApprovalRequest) -> bool:
    return await _agrees(f"Allow {request.description} on {request.url}?")


async def _confirm_check(check: SafetyCheck) -> bool:
    actions = ", ".join(action.type for action in check.actions)
    return await _agrees(f"The vendor warns: {check.message} Allow {actions} on {check.url}?")


async def _agrees(question: str) -> bool:
    reply = await terminal.ask(f"{question} [y/N]")
    return (reply or "").lower() in ("y", "yes")


async def _ask(question: str) -> str | None:
    return await terminal.ask(f"The model asks: {question}")
