import csv
import os
import random
import re
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from tests.support.club import (
    SUREFOOT,
    TASK,
    Club,
    assert_accounted_for,
    people,
    read_jsonl,
    write_csv,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}


@pytest.fixture
def club(web, monkeypatch):
    club = Club(web)
    with club.model_server() as url:
        monkeypatch.setenv("SUREFOOT_MODEL", "compatible/scripted")
        monkeypatch.setenv("SUREFOOT_BASE_URL", url)
        yield club


def command(club, *flags, out="out.jsonl"):
    return [*SUREFOOT, "batch", "rows.csv", TASK, "--url", club.url, "--out", out, *flags]


def run(arguments):
    return subprocess.run(arguments, timeout=240, **PIPES)


def test_a_dry_run_and_a_ragged_row_touch_nothing(club, web):
    Path("rows.csv").write_text("Name;EMAIL;News letter\nÅse;007;no\n", encoding="cp1252")
    done = run(command(club, "--dry-run"))
    assert done.returncode == 0
    assert "Row 1: Enrol Åse with the email 007. Newsletter: no." in done.stdout

    Path("rows.csv").write_text("name,email,newsletter\na,b,no\nc,d\n")
    done = run(command(club))
    assert done.returncode == 2 and "Line 3 has 2 values" in done.stderr
    assert not web.requests and os.listdir() == ["rows.csv"]


def test_a_dry_run_checks_the_address_of_every_row():
    Path("rows.csv").write_text("id,name\n" + "1,Ann\n" * 6 + ",Bo\n")
    done = run(
        [*SUREFOOT, "batch", "rows.csv", "Greet {name}", "--url", "a.test/{id}", "--dry-run"]
    )
    assert done.returncode == 1 and "Row 7 would fail: A blank" in done.stderr


def test_a_problem_gets_a_line_of_its_own_above_the_bar(monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    Path("rows.csv").write_text("link\njavascript:1\n")
    command = [*SUREFOOT, "batch", "rows.csv", "Reload", "--url", "{link}", "--out", "out.csv"]
    lines = re.sub(r"\x1b\[[\d;?]*\w", "", run(command).stderr).splitlines()
    assert any(line.startswith("✗ Row 1 failed") for line in lines)
    assert any("0 of 1 done · 1 failed" in line for line in lines)


def test_a_batch_its_summary_a_retry_and_a_fresh_start(club):
    write_csv(people(2))
    club.taken = {"Person002"}
    done = run(command(club, out="out.csv"))
    assert done.returncode == 1 and "2 rows: 1 completed, 1 failed" in done.stdout
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        assert [(row["name"], row["status"], row["tokens"]) for row in csv.DictReader(file)] == [
            ("Person001", "completed", "220"),
            ("Person002", "failed", "0"),
        ]

    club.taken = set()
    assert run(command(club, "--retry", "--workers", "1", out="out.csv")).returncode == 0
    done = run(command(club, out="out.csv"))
    assert done.returncode == 0 and "is finished" in done.stderr and len(club.members) == 2
    assert run(command(club, "--fresh", out="out.csv")).returncode == 0
    assert len(club.members) == 4


@posix_only
@pytest.mark.parametrize(
    "stop", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow)]
)
def test_ctrl_c_lets_a_submission_end_and_a_second_process_is_refused(club, stop):
    rows = people(4)
    write_csv(rows)
    held, release = threading.Event(), threading.Event()
    club.on_member = lambda: len(club.members) == 2 and (held.set(), release.wait(120))
    with subprocess.Popen(command(club, "--workers", "1"), **PIPES) as first:
        try:
            assert held.wait(120)
            second = run(command(club, "--fresh"))
            first.send_signal(stop)
        finally:
            release.set()
        summary, _ = first.communicate(timeout=120)
    assert second.returncode == 2 and "running already" in second.stderr
    assert first.returncode == 1 and "2 pending" in summary
    assert run(command(club)).returncode in (0, 1)
    assert_accounted_for(club, rows, read_jsonl())
    assert len(club.members) == 4


@pytest.mark.parametrize(
    "seed, kills", [(0, 3), *(pytest.param(n, 10, marks=pytest.mark.slow) for n in (1, 2))]
)
def test_a_run_that_is_killed_at_random_doubles_and_loses_no_row(club, seed, kills):
    chance = random.Random(seed)
    rows = people(5 * kills, lambda number: "yes" if number % 3 else "no")
    for kill in range(kills):
        write_csv(chance.sample(rows, len(rows)))
        # The first kill comes as the site takes a row, the others at any moment after a request.
        _kill_after(club, chance.randint(2, 4), chance.uniform(0, 0.15) if kill else None)
    write_csv(rows)
    club.on_form = club.on_member = lambda: None
    done = run(command(club, "--workers", "2"))

    records = read_jsonl()
    assert_accounted_for(club, rows, records)
    interrupted = [record for record in records if record["status"] == "interrupted"]
    assert 1 <= len(interrupted) <= 2 * kills and done.returncode == 1


def _kill_after(club, requests, delay):
    left = iter(range(requests, -99, -1))

    def count():
        if next(left) != 1:
            return
        if delay is None:
            process.kill()
        else:
            threading.Timer(delay, process.kill).start()

    club.on_member, club.on_form = count, (lambda: None) if delay is None else count
    with subprocess.Popen(command(club, "--workers", "2"), **PIPES) as process:
        assert process.wait(240) != 0
