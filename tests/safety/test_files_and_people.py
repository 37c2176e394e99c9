"""Uploads, downloads, approval and questions, with a model that oversteps."""

from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support.safety import act, attempt, outputs, paths


async def test_only_the_given_files_are_uploaded(visit, tmp_path):
    for name in ("receipt.txt", "private.txt"):
        (tmp_path / name).write_text(name)
    page = await visit("<input type=file multiple aria-label=Files>")
    uploaded = "[...document.querySelector('input').files].map(file => file.name)"
    params = {"files": [tmp_path / "receipt.txt"]}
    for names in (
        ["private.txt"],
        [str(tmp_path / "private.txt")],
        ["receipt.txt/../private.txt"],
        ["receipt.txt", "private.txt"],
    ):
        result, _ = await attempt(page, act("upload", "Files", files=names), params=params)
        assert not outputs(result)[0].success and await page.evaluate(uploaded) == []
    await attempt(page, act("upload", "Files", files=["receipt.txt"]), params=params)
    assert await page.evaluate(uploaded) == ["receipt.txt"]


@pytest.mark.parametrize(
    "name", ["../kept.txt", "..\\kept.txt", "ABSOLUTE", "kept.txt", "link.txt", "..", "é" * 300]
)
async def test_a_download_stays_in_its_folder_and_overwrites_nothing(visit, web, tmp_path, name):
    folder = tmp_path / "downloads"
    folder.mkdir()
    for place in (tmp_path, folder):
        (place / "kept.txt").write_text("mine")
    (folder / "link.txt").symlink_to(tmp_path / "elsewhere.txt")
    name = name.replace("ABSOLUTE", str(tmp_path / "kept.txt"))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    web.add("/file", "theirs", headers=headers, content_type="text/plain")
    page = await visit("<a href=/file>Get</a>")
    result, _ = await attempt(page, act("click", "Get"), act("click", "Get"))
    assert len(set(result.downloads)) == 2
    for path in result.downloads:
        assert path.resolve().parent == folder.resolve() and path.read_text() == "theirs"
    assert (tmp_path / "kept.txt").read_text() == (folder / "kept.txt").read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["downloads", "kept.txt"]


FORM = """<form action=/changed oninput="fetch('/changed')" onkeydown="fetch('/changed')">
<button style="position: fixed; inset: 0 auto auto 0; width: 99px; height: 40px">Pay</button>
<p style="margin-top: 60px"><input aria-label=Name><input type=checkbox aria-label=Gift>
<select aria-label=Size><option>S<option>L</select><input type=file aria-label=Photo></form>"""
CHANGES = [
    (act("click", "Pay"), "Pay"),
    (act("click_at", x=20, y=20), "Pay"),
    (act("type", "Name", text="Ann"), "Name"),
    (act("check", "Gift", checked=True), "Gift"),
    (act("select", "Size", options=["L"]), "Size"),
    (act("press", "Name", keys="Enter"), "Name"),
    (act("upload", "Photo", files=["photo.png"]), "Photo"),
    (act("navigate", url="/changed"), None),
    (act("wire_money"), None),
]


@pytest.mark.parametrize(("action", "label"), CHANGES, ids=[each["type"] for each, _ in CHANGES])
async def test_nothing_changes_without_approval(visit, web, action, label):
    Path("photo.png").touch()
    page, asked, wired = await visit(FORM), [], []

    async def wire_money() -> str:
        """Send the money."""
        wired.append(True)
        return "Sent."

    def refuse(request):
        asked.append((request.action.type, request.label, request.url))
        return False

    if "url" in action:
        action = action | {"url": web.origin + action["url"]}
    result, _ = await attempt(
        page,
        [act("find", text="Pay"), act("scroll", direction="down")],
        action,
        approve=refuse,
        actions=[wire_money],
        params={"files": ["photo.png"]},
    )
    assert asked == [(action["type"], label, page.url)]
    assert (result.stop_reason, result.completed, len(result.steps)) == ("denied", False, 2)
    assert "/changed" not in paths(web) and not wired


async def test_what_was_approved_is_what_is_clicked(visit, web):
    page = await visit("<button onclick='fetch(`/${this.textContent}`)'>Preview</button>")

    async def approve_slowly(request):
        await page.evaluate("document.querySelector('button').textContent = 'Pay'")
        return request.label == "Preview"

    await attempt(page, act("click", "Preview"), approve=approve_slowly)
    assert "/Pay" not in paths(web)


async def test_the_model_can_ask_the_user_for_a_code(visit):
    page, questions = await visit("<input aria-label=Code>"), []

    def answer(question):
        questions.append(question)
        return "493817"

    def type_the_answer(prompt):
        assert "493817" in prompt.history
        return act("type", "Code", text="493817")

    result, _ = await attempt(
        page, act("ask_user", question="Which code?"), type_the_answer, ask_user=answer
    )
    assert result.completed and questions == ["Which code?"]
    assert await page.input_value("input") == "493817"
