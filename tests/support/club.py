"""A site that enrols members, and a model that knows its way around it."""

import json
import re
import sys
import threading
from contextlib import contextmanager
from html import escape
from pathlib import Path

import chat_server

from tests.support.web import Response

SUREFOOT = [sys.executable, "-m", "surefoot"]
TASK = "Enrol {name} with the email {email}. Newsletter: {newsletter}."
SETUP = "Sign in with the password {PASSWORD}."
PASSWORD = "open-sesame-91"

LOGIN = """<title>Sign in</title><h1>Staff only</h1><form method=post action=/login>
<label>Password <input name=password type=password></label><button>Sign in</button></form>"""
FORM = """<title>New member</title><h1>New member</h1>{note}<form method=post action=/members>
<label>Name <input name=name></label><label>Email <input name=email></label>
<label><input name=newsletter type=checkbox> Newsletter</label><button>{button}</button></form>"""


def people(count, newsletter=lambda number: "yes"):
    return [
        {"name": f"Person{n:03}", "email": f"p{n:03}@example.com", "newsletter": newsletter(n)}
        for n in range(1, count + 1)
    ]


def write_csv(rows, name="rows.csv"):
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    Path(name).write_text("".join(",".join(line) + "\n" for line in lines), encoding="utf-8")
    return name


def read_jsonl(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


class Club:
    """`on_form` and `on_member` run while the browser waits for the answer."""

    def __init__(self, web, *, locked=False, inline_login=False):
        self.members = []
        self.submissions = []  # the names, accepted or not
        self.sessions = set()
        self.sign_ins = 0
        self.taken = set()
        self.button = "Save"
        self.on_form = self.on_member = lambda: None
        self.questions = []
        self._locked, self._inline_login = locked, inline_login
        self._lock = threading.Lock()
        self.url = web.route("/new", self._form)
        web.route("/members", self._enrol)
        web.route("/login", self._login)

    @property
    def names(self):
        return sorted(member["name"] for member in self.members)

    def _turned_away(self, request):
        if self._locked and request.headers.get("Cookie", "") not in self.sessions:
            return LOGIN if self._inline_login else Response("", 302, {"Location": "/login"})

    def _login(self, request):
        if request.form.get("password") != PASSWORD:
            return LOGIN
        with self._lock:
            self.sign_ins += 1
            cookie = f"session=c00kie-{self.sign_ins}"
        self.sessions.add(cookie)
        return Response("", 302, {"Location": "/new", "Set-Cookie": cookie})

    def _form(self, request):
        self.on_form()
        return self._turned_away(request) or FORM.format(note="", button=self.button)

    def _enrol(self, request):
        name = request.form["name"]
        self.submissions.append(name)
        if away := self._turned_away(request):
            return away
        if name in self.taken:
            note = f"<p role=alert>A member called {escape(name)} already exists.</p>"
            return FORM.format(note=note, button=self.button)
        newsletter = "yes" if "newsletter" in request.form else "no"
        self.members.append(request.form | {"newsletter": newsletter})
        self.on_member()
        return f"<title>Members</title><h1>Member saved</h1><p>Welcome, {escape(name)}.</p>"

    def answer(self, prompt):
        """The model's reply to the text of a prompt."""
        self.questions.append(prompt)
        page = prompt.rpartition("<page>")[2]
        values = {k: json.loads(v) for k, v in re.findall(r"^\{(\w+)\} = (.*)", prompt, re.M)}
        done = {"type": "finish", "success": True, "message": "Done."}
        if "<task>\nSign in" in prompt:
            actions = [_type("Password", "{PASSWORD}"), _click("Sign in"), done]
        elif "Member saved" in page:
            actions = [done]
        elif "already exists" in page or "New member" not in page:
            actions = [done | {"success": False, "message": "The site will not have it."}]
        elif "does not fit" in prompt:
            actions = [_click(self.button)]
        else:
            actions = [_type("Name", "{name}")]
            actions += [_type("Email", "{email}")] * bool(values["email"])
            tick = {"type": "check", "label": "Newsletter", "checked": True}
            actions += [tick] * (values["newsletter"] == "yes") + [_click(self.button)]
        return {"routine": True, "actions": actions}

    @contextmanager
    def model_server(self):
        with chat_server.serve(lambda body, at: self.answer(chat_server.flatten(body)[1])) as url:
            yield url


def _type(label, text):
    return {"type": "type", "label": label, "text": text}


def _click(label):
    return {"type": "click", "label": label}


def assert_accounted_for(club, rows, records):
    """No row was submitted twice, and each is either enrolled or said to be in doubt."""
    assert [record["values"] for record in records] == rows
    assert len(club.submissions) == len(set(club.submissions))
    assert all(member in rows for member in club.members)
    for record in records:
        assert record["status"] in ("completed", "interrupted"), record
        assert record["status"] == "interrupted" or record["values"] in club.members
