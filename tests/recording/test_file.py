import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from surefoot import Agent, UsageError
from surefoot.recording.file import RecordingFile
from surefoot.recording.format import Step, Variant
from surefoot.testing import finish
from tests.support.recording import FILE, SCRIPT, click, table, type_

VERSION_1 = Path(__file__).with_name("version-1.json")
TASK = "Unlock with {pin}, delete {customer} and get the number left"
PAGE = (
    '<label>PIN <input type=password onchange="did(value)"></label>'
    + table(("Ada Pell", "Oslo"), ("Bram Oake", "Bergen"))
    + "<p>Left: 17</p>"
)
RUN = {"options": {"secrets": {"pin": "s3cret-pin"}}, "output_schema": dict[str, int]}


async def test_version_1_stays_readable(stage):
    shutil.copy(VERSION_1, FILE)
    result = await stage.run(PAGE, TASK, variables={"customer": "Bram Oake"}, **RUN)
    assert (result.output, stage.log) == ({"left": 17}, ["s3cret-pin", "Bram Oake Bergen"])


async def test_the_file_holds_names_and_only_what_worked(stage):
    steps = [type_("PIN", "{pin}"), click("Delete", "Ada Pell"), finish(output={"left": 17})]
    await stage.record(
        PAGE, TASK, click("Nowhere"), steps, variables={"customer": "Ada Pell"}, **RUN
    )

    text = VERSION_1.read_text().replace('"decimal_mark": "."', '"decimal_mark": "?"')
    expected = json.loads(text) | {"version": 2, "start_url": f"{stage.web.origin}/app"}
    assert json.loads(FILE.read_text()) == expected
    assert [path.name for path in Path().iterdir()] == [FILE.name]


async def test_a_failed_run_records_nothing(stage):
    result = await stage.run(PAGE, "Do it", finish(success=False))
    assert (result.recording, FILE.exists()) == (None, False)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: text.replace('"steps"', '"stops"'), "damaged"),
        (lambda text: text.replace("Left: {=}", "Left:"), "damaged"),
        (lambda text: text.replace('"version": 1', '"version": "two"'), "damaged"),
        (lambda text: "[1]", "not a Surefoot recording"),
        (lambda text: text.replace('"version": 1', '"version": 3, "new": 1'), "newer"),
        (lambda text: text.replace("Unlock", "Lock"), "another instruction"),
    ],
)
async def test_an_unusable_file_is_refused_and_left_alone(stage, change, said):
    FILE.write_text(text := change(VERSION_1.read_text()))
    with pytest.raises(UsageError, match=said):
        await Agent(stage.page).execute(TASK, recording=FILE)
    assert FILE.read_text() == text


async def test_what_a_run_lacks_is_named_before_it_starts(stage):
    with pytest.raises(UsageError, match="variable 'customer'"):
        await Agent(stage.page).execute(TASK, recording=VERSION_1)
    with pytest.raises(UsageError, match="secret 'pin'"):
        await Agent(stage.page).execute(TASK, recording=VERSION_1, variables={"customer": "A"})
    Path("note").touch()
    with pytest.raises(UsageError, match="Cannot read|cannot be written"):
        await Agent(stage.page).execute(TASK, recording="note/flow.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_is_read(encoding):
    FILE.write_text(VERSION_1.read_text(), encoding=encoding, newline="\r\n")
    assert RecordingFile(FILE).load(TASK) == RecordingFile(VERSION_1).load(TASK)


async def test_a_blank_tab_starts_at_the_recorded_page(stage, web):
    url = web.add("/app", SCRIPT + PAGE)
    FILE.write_text(json.dumps(json.loads(VERSION_1.read_text()) | {"start_url": url}))
    await stage.page.goto("about:blank")

    result = await Agent(stage.page, **RUN["options"]).execute(
        TASK, recording=FILE, variables={"customer": "Ada Pell"}, output_schema=dict[str, int]
    )

    assert (result.recording, stage.page.url) == ("replayed", url), result.message


async def test_a_replay_that_downloads_nothing_is_not_completed(stage, web):
    web.add("/a.csv", "x", content_type="text/csv", headers={"Content-Disposition": "attachment"})
    await stage.record("<a href=/a.csv>Statement</a>", "Fetch it", [click("Statement"), finish()])

    result = await stage.run("<a href=#>Statement</a>", "Fetch it")

    assert not result.completed and "download" in result.message


def test_writers_at_once_leave_a_whole_file():
    def write(number):
        steps = [Step(action="back")] * (50 * number)
        RecordingFile(FILE).save(
            "Go", "", Variant(when={"n": str(number)}, steps=steps), alone=False
        )
        return RecordingFile(FILE).load("Go")

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(write, range(12)))
    assert [path.name for path in Path().iterdir()] == [FILE.name]
