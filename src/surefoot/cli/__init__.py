"""The command line: one module for each command."""

from __future__ import annotations

from importlib.metadata import version
from typing import Annotated

import typer

from surefoot.cli import terminal
from surefoot.cli.batch import BatchCommand, batch
from surefoot.cli.command import Command, as_command
from surefoot.cli.export import export
from surefoot.cli.extract import extract
from surefoot.cli.install import install
from surefoot.cli.login import login
from surefoot.cli.look import look
from surefoot.cli.mcp import mcp
from surefoot.cli.run import run
from surefoot.cli.worker import worker

COMMANDS = (run, look, extract, batch, worker, mcp, login, install, export)


def main() -> None:
    terminal.set_up()
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(context_settings={"help_option_names": ["--help", "-h"]})(_surefoot)
    for command in COMMANDS:
        app.command(cls=BatchCommand if command is batch else Command)(as_command(command))
    app(prog_name="surefoot")


def _show_version(asked: bool) -> None:
    if asked:
        terminal.answer(f"surefoot {version('surefoot')}")
        raise typer.Exit


def _surefoot(
    _: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Do browser tasks that you describe in words."""
