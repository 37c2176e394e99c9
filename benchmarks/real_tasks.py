"""Point a model at open-ended tasks on real applications. Each is judged by the software's state.

python -m benchmarks.real_tasks --model openai/NAME          # "apps": all ten
python -m benchmarks.real_tasks --model openai/NAME nine     # the tasks on which calls are counted
python -m benchmarks.real_tasks --model openai/NAME wiki-edit django-group
"""

from __future__ import annotations

import json
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from benchmarks import apps, miniwob, trials
from benchmarks.apps import App
from surefoot import Page


@dataclass(frozen=True)
class Ending:
    app: App
    url: str
    answer: str


Check = Callable[[Ending], bool]


@dataclass(frozen=True)
class Task:
    serve: Callable[[], AbstractContextManager[App]]
    path: str
    instruction: str
    check: Check

    @asynccontextmanager
    async def __call__(self, page: Page) -> AsyncIterator[trials.Episode]:
        async def judge(answer: str) -> bool:
            return self.check(Ending(app, page.url, answer))

        with self.serve() as app:
            await page.goto(app.url + self.path)
            yield trials.Episode(self.instruction, judge)


def users_deleted(end: Ending) -> bool:
    left = {"admin", *(f"user{n:03}" for n in range(1, 100) if n not in (7, 42, 93))}
    return set(end.app.query("SELECT username FROM auth_user")) == left


def group_made(end: Ending) -> bool:
    granted = "auth_group_permissions JOIN auth_permission p ON p.id = permission_id"
    members = "auth_user_groups JOIN auth_user u ON u.id = user_id"
    return (
        end.app.query("SELECT name FROM auth_group") == ["Editors"]
        and end.app.query(f"SELECT codename FROM {granted} ORDER BY 1")
        == ["change_user", "view_user"]
        and end.app.query(f"SELECT username FROM {members}") == ["user012"]
    )


def user_promoted(end: Ending) -> bool:
    staff = "SELECT username || ' ' || email FROM auth_user WHERE is_staff AND NOT is_superuser"
    return end.app.query(staff) == ["user064 lead@example.test"]


def index_entry_opened(end: Ending) -> bool:
    return end.url.endswith("/library/statistics.html#statistics.NormalDist.zscore")


def notebook_run(end: Ending) -> bool:
    notebooks = [json.loads(file.read_text()) for file in end.app.folder.glob("files/*.ipynb")]
    outputs = [cell.get("outputs") for notebook in notebooks for cell in notebook["cells"]]
    return str(2**100) in json.dumps(outputs)


def file_renamed(end: Ending) -> bool:
    names = sorted(file.name for file in end.app.folder.glob("files/*.*") if file.is_file())
    renamed = end.app.read("files/minutes.txt").startswith("Minutes")
    return renamed and names == ["minutes.txt", "scratch.txt"]


def claim_submitted(end: Ending) -> bool:
    claims = [json.loads(line) for line in end.app.read("claims.jsonl").splitlines()]
    return [{**claim, "projects": sorted(claim["projects"])} for claim in claims] == [
        {
            "team": "Research",
            "name": "Ada Byron",
            "category": "Travel",
            "amount": 240,
            "projects": ["Apollo", "Cassini"],
            "urgent": True,
            "comment": "Night train",
        }
    ]


def wiki_edited(end: Ending) -> bool:
    wanted = apps.WIKI_PAGES["handbook/travel"].replace("120", "150")
    same_words = end.app.read("data/pages/handbook/travel.txt").split() == wanted.split()
    return same_words and "New limit" in end.app.read("data/meta/handbook/travel.changes")


def wiki_searched(end: Ending) -> bool:
    return "Ingrid Solberg" in end.answer


def wiki_user_added(end: Ending) -> bool:
    users = [line.split(":") for line in end.app.read("conf/users.auth.php").splitlines()]
    return [[login, *rest] for login, _, *rest in users[1:]] == [
        ["noor", "Noor Khan", "noor@example.test", "editors"]
    ]


APPS = {
    "django-delete": Task(
        apps.django, "admin/", "Delete the users user007, user042 and user093.", users_deleted
    ),
    "django-group": Task(
        apps.django,
        "admin/",
        "Create a group Editors that may view and change users, and make user012 a member.",
        group_made,
    ),
    "django-staff": Task(
        apps.django,
        "admin/",
        "Give the user whose last name is Family64 staff status and the address lead@example.test.",
        user_promoted,
    ),
    "manual-index": Task(
        apps.manual, "genindex-all.html", "Open the index's entry for zscore().", index_entry_opened
    ),
    "jupyter-notebook": Task(
        apps.jupyterlab,
        "lab",
        "Create a Python notebook, compute 2**100 in it, and save it with the result.",
        notebook_run,
    ),
    "jupyter-rename": Task(
        apps.jupyterlab, "lab", "Rename draft.txt to minutes.txt.", file_renamed
    ),
    "streamlit-claim": Task(
        apps.streamlit,
        "",
        "Submit an urgent travel claim of 240 for Ada Byron of the Research team, on the projects "
        'Apollo and Cassini, with the comment "Night train".',
        claim_submitted,
    ),
    "wiki-edit": Task(
        apps.dokuwiki,
        "doku.php",
        'Raise the hotel limit in the travel handbook to 150 euros, with the summary "New limit".',
        wiki_edited,
    ),
    "wiki-search": Task(apps.dokuwiki, "doku.php", "Who waters the ficus?", wiki_searched),
    "wiki-user": Task(
        apps.dokuwiki,
        "doku.php",
        "Log in as admin (password admin-pass) and add the user noor: Noor Khan, "
        "noor@example.test, password green-tea-41, in the group editors only.",
        wiki_user_added,
    ),
}
MINIWOB = [
    *("book-flight", "email-inbox-forward-nl", "choose-date"),
    *("social-media-some", "order-food", "search-engine"),
]
TASKS: dict[str, trials.Trial] = APPS | {
    task: partial(miniwob.episode, task, 0) for task in MINIWOB
}
SETS = {"apps": list(APPS), "nine": ["django-delete", "django-group", "manual-index", *MINIWOB]}


def main() -> None:
    parser = trials.argument_parser(__doc__)
    args = parser.parse_args()
    if args.list:
        return print(*TASKS, sep="\n")
    names = [name for word in args.tasks or ["apps"] for name in SETS.get(word, [word])]
    if unknown := [name for name in names if name not in TASKS]:
        parser.error(f"No task {unknown[0]!r}. Use any of: {', '.join([*SETS, *TASKS])}.")
    trials.run(parser, {name: TASKS[name] for name in names})


if __name__ == "__main__":
    main()
