import json

import pytest

from surefoot import Agent
from tests.cua.pages import FORM
from tests.cua.standins import OpenAI, as_json, fault, function

TASK = "Order for {who}, in Norway"
MOVED = """<form action=/done><p><button>Send</button>
    <p><label>Country <select name=land><option>Norway<option selected>Chile</select></label>
    <p><label>Name <input name=who></label></form>"""


def marks(*numbers):
    arguments = json.dumps({"routine": numbers})
    call = {
        "type": "function_call",
        "call_id": "c",
        "name": "routine_steps",
        "arguments": arguments,
    }
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    reply = {"id": "r", "object": "response", "created_at": 1, "model": "m", "status": "completed"}
    return as_json(reply | {"output": [call | {"id": "f"}], "usage": usage})


@pytest.mark.parametrize("answer", [marks(1, 2, 3, 4, 5, 6), fault(400, "no")], ids=["yes", "none"])
async def test_clicks_by_position_are_recorded_as_elements(shared_page, web, answer):
    web.add("/done", "Thanks")
    await shared_page.goto(web.add("/form", FORM))
    api = OpenAI(
        web,
        lambda api: [api.click(200, 100), api.type("Åse"), api.click(200, 200)],
        lambda api: [function("select", options=["Norway"]), api.click(200, 300)],
        "Done.",
    )
    turns, asked = web.routes[api.path], []
    web.route(
        api.path, lambda request: turns(request) if api.script else asked.append(request) or answer
    )
    params = {"recording": "flow.json", "variables": {"who": "Åse"}}
    assert (await api.run(shared_page, TASK, params)).recording == "recorded"
    assert b"click" in asked[0].body

    await shared_page.goto(web.add("/form", MOVED))
    result = await Agent(shared_page).execute(TASK, **params | {"variables": {"who": "Bo"}})

    if answer.status == 200:
        assert (result.recording, len(asked)) == ("replayed", 1), result.message
        assert web.requests[-1].query == {"who": "Bo", "land": "Norway"}
    else:
        assert "judgement" in result.message and not result.actions
