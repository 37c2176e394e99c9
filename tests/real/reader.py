"""A scripted model that knows only the prompt: the lab's literal reader, and a little more."""

import json
from pathlib import Path

from chat_server import serve
from dialects import NotShown, Surefoot
from scripted_model import ScriptedModel

from surefoot import Agent, ModelConfig


def step(do, name=None, value=None, **more):
    """One of the lab's steps. With far=True it may have to find its target first."""
    given = {"do": do, "name": name, "value": value, **more}
    return {key: value for key, value in given.items() if value is not None}


def ref(view, role, text="", after=""):
    """The first element of that role whose description has `text`, from the text `after` on."""
    if after not in view:
        raise NotShown
    for element in Surefoot.ELEMENT.finditer(view, view.index(after)):
        if role in (element[2], "") and text in element[0]:
            return int(element[1])
    raise NotShown


def at(action, role, having="", /, after="", **fields):
    """A step on an element that a person would pick by its role, hint or neighbours."""
    return choose(lambda view: [{"type": action, "ref": ref(view, role, having, after), **fields}])


def choose(decide):
    """A step whose actions `decide` works out from the view."""
    return {"do": "choose", "decide": decide}


class Reader(ScriptedModel):
    def _attempt(self, step):
        if "decide" not in step:
            return super()._attempt(step)
        return None, {"actions": step["decide"](self.dialect.page_text(self.dialect.prompt))}


class Run:
    def __init__(self, result, requests):
        self.result = result
        self.requests = requests
        self.views = [request.page for request in requests]

    def __str__(self):
        turns = zip(self.requests, self.result.steps)
        return "\n\n".join(
            f"{request.page}\n>>> {json.dumps(request.reply['actions'])}\n"
            f"<<< {[output.message for output in done.action_outputs]}"
            for request, done in turns
        )


async def solve(page, *steps):
    """Carry out the steps. No action may fail, and no view may lack what its step needs."""
    reader = Reader(Surefoot(Path.cwd()), steps)
    with serve(reader.complete) as url:
        model = ModelConfig("compatible/reader", base_url=url)
        result = await Agent(page, model=model, direct=False).execute("Do it.", max_steps=60)
    run = Run(result, reader.requests)
    print(run)  # pytest shows it when the test fails
    outputs = [output for done in result.steps for output in done.action_outputs]
    looks = [steps[request.step] for request in run.requests if request.move == "look"]
    assert [look for look in looks if not look.get("far")] == [], "had to look again"
    assert [output.message for output in outputs if not output.success] == []
    assert result.completed, result.message
    return run
