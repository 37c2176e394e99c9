"""The benchmark's tasks on real applications, judged by their databases and files."""

import re

import pytest

from benchmarks import apps
from benchmarks.real_tasks import APPS
from surefoot import Page
from tests.real.reader import at, choose, solve, step

pytestmark = pytest.mark.slow
DELETE = "Delete selected users"


def tick_row(user):
    return step("check", user, far=True)


def name_the_waterer(view):
    name = re.search(r"(\w+ \w+) waters", view)[1]
    return [{"type": "finish", "success": True, "message": name}]


SOLUTIONS = {
    "django-delete": [
        step("click", "Users"),
        *map(tick_row, ["user007", "user042", "user093"]),
        choose(lambda _: [{"type": "select", "label": "Action", "options": [DELETE]}]),
        step("click", "Go", far=True),
        step("click", "Yes, I’m sure"),
    ],
    "django-group": [
        at("click", "link", "Add", after="Groups"),
        step("type", "Name", "Editors"),
        at(
            "select",
            "listbox",
            "Available",
            options=[
                "Authentication and Authorization | user | Can view user",
                "Authentication and Authorization | user | Can change user",
            ],
        ),
        step("click", "Choose selected permissions"),
        step("click", "Save"),
        step("click", "Users"),
        step("click", "user012"),
        at("select", "listbox", "Available groups", options=["Editors"]),
        step("click", "Choose selected groups"),
        step("click", "Save"),
    ],
    "django-staff": [
        step("click", "Users"),
        at("type", "textbox", "Search", text="Family64", submit=True),
        step("click", "user064"),
        step("type", "Email address", "lead@example.test"),
        step("check", "Staff status"),
        step("click", "Save"),
    ],
    "manual-index": [step("click", "zscore() (statistics.NormalDist method)", far=True)],
    "jupyter-notebook": [
        at("click", "", "Python 3", after="Notebook"),
        at("type", "textbox", after="[ ]:", text="2**100"),
        step("press", value="Shift+Enter"),
        choose(lambda _: [{"type": "wait", "text": str(2**100)}]),
        step("press", value="ControlOrMeta+s"),
        step("click", "Rename and Save"),
    ],
    "jupyter-rename": [
        step("right_click", "draft.txt"),
        step("click", "Rename"),
        at("type", "textbox", 'value="draft.txt"', text="minutes.txt", submit=True),
    ],
    "streamlit-claim": [
        step("check", "Research"),
        step("type", "Name", "Ada Byron"),
        step("select", "Category", "Travel"),
        step("type", "Amount", "240"),
        step("select", "Projects", "Apollo"),
        step("select", "Projects", "Cassini"),
        step("check", "Urgent"),
        step("click", "More"),
        step("type", "Comment", "Night train"),
        step("click", "Submit claim"),
    ],
    "wiki-edit": [
        step("click", "travel"),
        at("click", "button", "Edit", after="120 euros"),
        at("type", "textbox", "120", text="===== Hotels =====\n\nSpend at most 150 euros a night."),
        step("type", "Edit summary", "New limit"),
        step("click", "Save"),
    ],
    "wiki-search": [
        at("type", "textbox", "Search", text="ficus", submit=True),
        choose(name_the_waterer),
    ],
    "wiki-user": [
        step("click", "Log In"),
        step("type", "Username", "admin"),
        at("type", "textbox", "Password", text="admin-pass", submit=True),
        step("click", "Admin"),
        step("click", "User Manager"),
        at("type", "textbox", "User", after="Add", text="noor"),
        step("type", "Password", "green-tea-41"),
        step("type", "once again", "green-tea-41"),
        at("type", "textbox", "Real Name", after="once again", text="Noor Khan"),
        at("type", "textbox", "Email", after="once again", text="noor@example.test"),
        at("type", "textbox", "Groups", after="once again", text="editors"),
        step("click", "Add"),
    ],
}


@pytest.mark.parametrize("task", APPS)
async def test_task(raw_page, task):
    page = Page(raw_page)
    async with APPS[task](page) as episode:
        assert not await episode.judge(""), "the judge accepts doing nothing"
        run = await solve(page, *SOLUTIONS[task])
        assert await episode.judge(run.result.message)


async def test_an_application_that_playwright_opened_is_not_shown_blank(raw_page):
    with apps.streamlit() as app:
        await raw_page.goto(app.url)
        assert (await Page(raw_page).observe()).elements
