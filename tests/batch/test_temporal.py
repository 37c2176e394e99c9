"""On a real server, with real worker processes."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.support.club import (
    PASSWORD,
    SETUP,
    SUREFOOT,
    TASK,
    Club,
    assert_accounted_for,
    people,
    read_jsonl,
    write_csv,
)

CI_HOME = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "surefoot/temporal/bin")
TEMPORAL = shutil.which("temporal") or shutil.which("temporal", path=CI_HOME)
API_KEY = "key-0f-the-w0rkers"

pytestmark = pytest.mark.skipif(
    not TEMPORAL, reason="needs the `temporal` command: conda-forge has it as temporalio-cli"
)


@contextmanager
def started(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [TEMPORAL, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "-p", str(port)]
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert any(str(port) in line for line in process.stdout), "the server did not start"
        yield f"127.0.0.1:{port}"


@pytest.fixture
def club(web):
    return Club(web, locked=True)


@pytest.fixture
def place(server, tmp_path):
    return ["--temporal", server, "--queue", tmp_path.name]


@pytest.fixture
def start_worker(club, place):
    with ExitStack() as stack:
        env = os.environ | {
            "SUREFOOT_BASE_URL": stack.enter_context(club.model_server()),
            "SUREFOOT_API_KEY": API_KEY,
            "PASSWORD": PASSWORD,
        }

        def start(*flags):
            command = [*SUREFOOT, "worker", *place, "--model", "compatible/scripted", *flags]
            worker = stack.enter_context(
                started(command, env=env, stderr=subprocess.PIPE, encoding="utf-8")
            )
            assert any("Waiting for rows" in line for line in worker.stderr)
            return worker

        yield start


@pytest.fixture
def batch(club, place):
    flags = ["--url", club.url, "--out", "out.jsonl", "--setup", SETUP, "--secret", "PASSWORD"]
    return [*SUREFOOT, "batch", "rows.csv", TASK, *flags, *place]


def run(command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=400)


async def histories(address):
    from temporalio.client import Client

    client = await Client.connect(address)
    listed = [execution async for execution in client.list_workflows()]
    handles = (client.get_workflow_handle(each.id, run_id=each.run_id) for each in listed)
    return await asyncio.gather(*(handle.fetch_history() for handle in handles))


async def test_a_worker_that_dies_midway_doubles_and_loses_no_row(
    club, server, start_worker, batch
):
    rows = people(12, lambda number: "yes" if number % 2 else "no")
    write_csv(rows)
    doomed, _ = (start_worker("--secret", "PASSWORD", "--workers", "1") for _ in range(2))
    both_submitting = threading.Barrier(2, action=doomed.kill, timeout=25)
    club.on_member = lambda: len(club.members) in (7, 8) and both_submitting.wait()
    done = run(batch)

    records = read_jsonl()
    assert_accounted_for(club, rows, records)
    assert done.returncode == 1 and "11 completed, 1 interrupted" in done.stdout
    assert len(club.members) == 12 and club.sign_ins == 2
    assert sum("<task>\nEnrol" in question for question in club.questions) == 4  # two for a kind
    assert '"no"' in Path("out.jsonl.recording.json").read_text()

    kept = await histories(server)
    everything = b"".join(event.SerializeToString() for each in kept for event in each.events)
    assert b"Person001" in everything
    assert not [word for word in (PASSWORD, API_KEY, "c00kie") if word.encode() in everything]
    assert len(kept) >= len(rows) and max(len(each.events) for each in kept) < 100


def test_a_batch_that_is_killed_fetches_what_the_workers_did_meanwhile(club, start_worker, batch):
    rows = people(4)
    write_csv(rows)
    start_worker("--secret", "PASSWORD")
    with started([*batch, "--workers", "1"]) as first:
        club.on_member = lambda: len(club.members) == 2 and first.kill()
        assert first.wait(240) != 0
    assert run(batch).returncode == 0
    assert club.names == [row["name"] for row in rows]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="uses signals")
def test_a_worker_that_was_given_up_for_dead_may_not_act_when_it_wakes(club, start_worker, batch):
    write_csv(people(2))
    frozen, asleep = start_worker("--secret", "PASSWORD"), threading.Event()

    def freeze():
        if club.members and not asleep.is_set():
            frozen.send_signal(signal.SIGSTOP)
            asleep.set()

    club.on_form = freeze
    with started(batch) as running:
        assert asleep.wait(240)
        start_worker("--secret", "PASSWORD")
        assert running.wait(240) == 0
    frozen.send_signal(signal.SIGCONT)
    frozen.terminate()  # it first runs its row to the end
    assert frozen.wait(120) == 0 and club.submissions == ["Person001", "Person002"]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="uses signals")
def test_ctrl_c_withdraws_a_row_that_has_not_acted(club, start_worker, batch):
    write_csv(people(2))
    start_worker("--secret", "PASSWORD")
    with started(batch) as first:

        def interrupt():
            if club.members and first.poll() is None:
                first.send_signal(signal.SIGINT)
                first.wait(25)

        club.on_form = interrupt
        assert first.wait(240) == 1
    assert club.submissions == ["Person001"]
    assert run(batch).returncode == 0 and club.submissions == ["Person001", "Person002"]


def test_a_worker_without_the_secret_stops_the_batch(web, start_worker, batch):
    write_csv(people(2))
    start_worker()
    done = run(batch)
    assert done.returncode == 1 and "Start it with --secret PASSWORD" in done.stderr
    assert [record["status"] for record in read_jsonl()] == ["pending"] * 2 and not web.requests
