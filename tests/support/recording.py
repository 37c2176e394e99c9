"""One page that a test rewrites between runs, and a log of what was done on it."""

from pathlib import Path

from surefoot import Agent
from surefoot.testing import ScriptedModel

FILE = Path("flow.json")
SCRIPT = """<script>
  const log = [];
  function say(text) { document.body.insertAdjacentHTML("beforeend", `<p>${text}</p>`); }
  function did(what, text) { log.push(what); if (text) say(text); }
</script>"""


class Stage:
    def __init__(self, page, web):
        self.page, self.web = page, web

    async def run(self, html, instruction, *replies, options=None, **params):
        """With no replies there is no model."""
        await self.page.goto(self.web.add("/app", SCRIPT + html))
        self.model = ScriptedModel(*replies) if replies else None
        agent = Agent(self.page, **{"model": self.model, "direct": False, **(options or {})})
        result = await agent.execute(instruction, **{"recording": FILE, **params})
        self.log = await self.page.evaluate("typeof log == 'undefined' ? null : log")
        return result

    async def record(self, *arguments, **params):
        result = await self.run(*arguments, **params)
        assert result.completed and result.recording in ("recorded", "extended"), result.message
        return result

    @property
    def calls(self):
        return len(self.model.prompts) if self.model else 0


def click(label, within=None):
    return {"type": "click", "label": label, "within": within}


def type_(label, text, **more):
    return {"type": "type", "label": label, "text": text, **more}


def judged(*actions):
    return {"routine": False, "actions": list(actions)}


def table(*rows, button="Delete", says="Member deleted."):
    body = "".join(
        f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}"
        f"""<td><button onclick="did('{" ".join(row)}', '{says}')">{button}</button></td></tr>"""
        for row in rows
    )
    return f"<h1>Members</h1><table>{body}</table>"
