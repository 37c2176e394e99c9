"""Serve the third-party software that software/install.sh installs, on loopback, with new data."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SOFTWARE = ROOT / "benchmarks/software"
START_S = 120

WIKI_PAGES = {
    "start": "====== Team wiki ======\n\n  * [[handbook:travel]]\n  * [[handbook:office]]\n",
    "handbook/travel": "====== Travel ======\n\n===== Trains =====\n\nBook second class.\n\n"
    "===== Hotels =====\n\nSpend at most 120 euros a night.\n",
    "handbook/office": "====== Office ======\n\nThe doors open at eight.\n",
    "archive/plants": "====== Plants ======\n\nIngrid Solberg waters the ficus.\n",
}
WIKI_SETTINGS = """<?php
$conf['title'] = 'Team wiki';
$conf['savedir'] = __DIR__ . '/../data';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
"""
WIKI_ADMIN = "admin:{}:Admin:admin@example.test:admin,user\n"
JUPYTER_SETTINGS = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}


@dataclass(frozen=True)
class App:
    url: str
    folder: Path  # its own data, gone when it stops

    def read(self, path: str) -> str:
        """The text of one of its files, or nothing if there is no such file."""
        file = self.folder / path
        return file.read_text() if file.exists() else ""

    def query(self, sql: str) -> list[Any]:
        """The first column of a query on its database."""
        with closing(sqlite3.connect(self.folder / "db")) as database:
            return [row[0] for row in database.execute(sql)]


def installed(part: str, path: str) -> Path:
    """A path inside one part of the software. A part that is missing is installed first."""
    cache = Path(os.environ.get("PEERS_DIR") or Path.home() / "surefoot-peers").resolve()
    if not (cache / part / ".installed").exists():
        subprocess.run([SOFTWARE / "install.sh", part], check=True, stdout=sys.stderr)
    return cache / part / path


def widgets() -> AbstractContextManager[App]:
    return _static(installed("widgets", "site"))


def miniwob() -> AbstractContextManager[App]:
    return _static(installed("miniwob", "miniwob/html"))


def manual() -> AbstractContextManager[App]:
    return _static(installed("manual", "usr/share/doc/python3.11/html"))


@contextmanager
def django() -> Iterator[App]:
    """Stock Django admin with 100 users, already signed in."""
    with _place() as (app, port):
        command = [installed("apps", "bin/python"), ROOT / "lab/django_site.py", port]
        with _running(app, port, [*command, "db", "--signed-in"]):
            yield app


@contextmanager
def django_members() -> Iterator[App]:
    """The same admin behind its sign-in, with an empty table of members."""
    with _place() as (app, port):
        command = [installed("apps", "bin/python"), SOFTWARE / "members_site.py", port, "db"]
        with _running(app, port, command, {"PYTHONPATH": str(ROOT / "lab")}):
            yield app


@contextmanager
def jupyterlab() -> Iterator[App]:
    with _place() as (app, port):
        (app.folder / "files").mkdir()
        (app.folder / "files/draft.txt").write_text("Minutes of the meeting\n")
        (app.folder / "files/scratch.txt").write_text("Nothing much\n")
        (app.folder / "overrides.json").write_text(json.dumps(JUPYTER_SETTINGS))
        command = [
            installed("apps", "bin/jupyter-lab"),
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
            *("--IdentityProvider.token=", "--ServerApp.root_dir=files"),
            f"--LabApp.app_settings_dir={app.folder}",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        with _running(app, port, command):
            yield app


@contextmanager
def streamlit() -> Iterator[App]:
    with _place() as (app, port):
        command = [
            *(installed("apps", "bin/streamlit"), "run", SOFTWARE / "streamlit_app.py"),
            *("--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"),
            "--browser.gatherUsageStats=false",
        ]
        with _running(app, port, command):
            yield app


@contextmanager
def dokuwiki() -> Iterator[App]:
    """A wiki that anyone may edit. Its administrator is admin, with the password admin-pass."""
    source = installed("dokuwiki", "")
    site = source / "usr/share/dokuwiki"
    with _place() as (app, port):
        conf = shutil.copytree(source / "etc/dokuwiki", app.folder / "conf")
        shutil.copytree(source / "var/lib/dokuwiki/data", app.folder / "data")
        (conf / "local.php").write_text(WIKI_SETTINGS)
        (conf / "acl.auth.php").write_text("* @ALL 8\n")
        digest = hashlib.md5(b"admin-pass").hexdigest()
        (conf / "users.auth.php").write_text(WIKI_ADMIN.format(digest))
        for name, text in WIKI_PAGES.items():
            page = app.folder / f"data/pages/{name}.txt"
            page.parent.mkdir(exist_ok=True)
            page.write_text(text)
        env = {"WIKI_CONF": f"{conf}/"}
        indexer = ["php", site / "bin/indexer.php", "--quiet"]
        subprocess.run(indexer, env=os.environ | env, check=True, capture_output=True)
        with _running(app, port, ["php", "-S", f"127.0.0.1:{port}", "-t", site], env):
            yield app


@contextmanager
def _static(folder: Path) -> Iterator[App]:
    with _place() as (app, port):
        command = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", folder, port]
        with _running(app, port, command):
            yield app


@contextmanager
def _place() -> Iterator[tuple[App, int]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield App(f"http://127.0.0.1:{port}/", Path(folder)), port


@contextmanager
def _running(
    app: App, port: int, command: list[Any], env: dict[str, str] | None = None
) -> Iterator[None]:
    env = {"PATH": os.environ["PATH"], "HOME": str(app.folder), **(env or {})}
    with (
        (app.folder / "log").open("w") as log,
        subprocess.Popen(
            list(map(str, command)), cwd=app.folder, env=env, stdout=log, stderr=log
        ) as server,
    ):
        try:
            deadline = time.monotonic() + START_S
            while not _listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start:\n{app.read('log')}")
                time.sleep(0.05)
            yield
        finally:
            server.terminate()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
