"""Plain commands on real pages, through the public API."""

import pytest

from surefoot import Agent
from surefoot.testing import ScriptedModel, finish

# Every control with an id reports its clicks, and every field its changes.
SPY = """<!doctype html><meta charset=utf-8><script>
did = [];
addEventListener('click', e => e.target.matches('button, a, h1') && did.push(e.target.id), true);
addEventListener('input', ({target: t}) => {
  const entry = `${t.id}=${/checkbox|radio/.test(t.type) ? t.checked : t.value}`;
  did = [...did.filter(old => !old.startsWith(`${t.id}=`)), entry];
}, true);
addEventListener('submit', e => { e.preventDefault(); did.push('submit') });
</script>"""


def row(name, note="", link=True):
    edit = f"<a id=edit-{name.split()[0]} href=#>Edit</a>" if link else ""
    return f"<tr><td>{name}<td>{note}<td>{edit}"


ROWS = f"<table>{row('Bob Ash')}{row('Alice Elm')}{row('Alicia Oak')}</table>"
SAVE = "<button id=save>Save</button>"
SEARCH = "<form><input id=q aria-label=Search></form>"
COUNTRY = "<select id=c aria-label=Country><option>Peru<option>Norway (north)<option>Chile</select>"
DELIVERY = """<fieldset><legend>Delivery</legend>
<label><input type=radio name=d id=slow>Post</label>
<label><input type=radio name=d id=fast>Express</label></fieldset>"""
CONFIRM = "<button id=del onclick=\"did.push(confirm('Really?'))\">Delete</button>"
FAR = "<p style='height:9000px'>Long</p>"


@pytest.fixture
def run(visit):
    async def execute(html, instruction, model=None, secrets=None, **params):
        page = await visit(SPY + html)
        agent = Agent(page, model=model, secrets=secrets or {})
        result = await agent.execute(instruction, **params)
        return result, await page.evaluate("did")

    return execute


DONE = [
    ("Click the log in button", "<h1>Login</h1><button id=in>Login</button>", ["in"]),
    ("click the link 'Help'", "<button id=b>Help</button><a id=a href=#>Help</a>", ["a"]),
    ("click Save", f"<button id=draft>Save draft</button>{FAR}{SAVE}", ["save"]),
    ("click the second Edit link", ROWS, ["edit-Alice"]),
    ("click the last Edit link", ROWS, ["edit-Alicia"]),
    ("click Edit in the Alice row", ROWS, ["edit-Alice"]),
    ("In Bob's row, click Edit", ROWS, ["edit-Bob"]),
    ("click Save and continue", f"{SAVE}<button id=on>Save and continue</button>", ["on"]),
    ("click Remind me when ready", "<button id=r>Remind me when ready</button>", ["r"]),
    ("click Forgot password?", "<a id=f href=#>Forgot password?</a>", ["f"]),
    ("click Save, " * 6 + "click Save", SAVE, ["save"] * 7),
    ("type 'x' into the Search box and press Enter", SEARCH, ["q=x", "submit"]),
    ("type 'x' into Search", f"{SEARCH}<button>Search</button>", ["q=x"]),
    ("type 'x' into the text field", f"<input id=t>{SAVE}", ["t=x"]),
    ("type 'x' into the search box", "<input id=s type=search><input title=Town>", ["s=x"]),
    ("click Search and type 'x'", SEARCH, ["q=x"]),
    ("press Enter", "<form><input autofocus title=Code></form><kbd>Enter</kbd>", ["submit"]),
    ("type 'x' into Search and press Return", SEARCH, ["q=x", "submit"]),
    ("type 'x' into Search, press Ctrl+A, press Delete", SEARCH, ["q="]),
    ("type 'x' into Search, press the Home key, press Delete in Search", SEARCH, ["q="]),
    ("enter search 'x' and town 'y'", f"{SEARCH}<input id=t title=Town>", ["q=x", "t=y"]),
    ("set Search to 3 and Country to Chile", SEARCH + COUNTRY, ["q=3", "c=Chile"]),
    ("select the radio button for Express", DELIVERY, ["fast=true"]),
    ("turn Offers on", "<label><input type=checkbox id=o>Offers</label>", ["o=true"]),
    (
        "enter 12 in Day",
        "<input id=d title=Day onkeyup=\"value = value.replace(12, '1-2')\">",
        ["d=12"],
    ),
    ("press the Enter button", "<button id=e>Enter</button>", ["e"]),
    ("select chile from Country", COUNTRY, ["c=Chile"]),
    ("select Chile", COUNTRY + DELIVERY, ["c=Chile"]),
    ("select Chile", "<select id=m multiple><option>Peru<option>Chile</select>", ["m=Chile"]),
    ("select Express", COUNTRY + DELIVERY, ["fast=true"]),
    ("set Delivery to Express", DELIVERY, ["fast=true"]),
    ("set Size to 2", "<select id=s aria-label=Size><option>1<option>2</select>", ["s=2"]),
    ("untick Offers", "<label><input type=checkbox id=o checked>Offers</label>", ["o=false"]),
    ("check Offers", "<label><input type=checkbox id=o checked>Offers</label>", []),
    (
        "select Oak from the Wood dropdown",
        "<button id=wood aria-expanded=false onclick='menu.hidden = false'>Wood</button>"
        "<p id=menu hidden><button id=oak role=option>Oak</button></p>",
        ["wood", "oak"],
    ),
    ("click Delete and accept the dialog", CONFIRM, ["del", True]),
    ("click Delete, then click Cancel", CONFIRM, ["del", False]),
    (
        "click New, then answer the prompt with 'Moor'",
        "<button id=new onclick=\"did.push(prompt('Name?'))\">New</button>",
        ["new", "Moor"],
    ),
    (
        "hover over Tools, then click Saw",
        "<style>a{display:none} p:hover a{display:inline}</style>"
        "<p><span>Tools</span> <a id=saw href=#>Saw</a></p>",
        ["saw"],
    ),
    (
        "click Load, then click Save",
        f"<button id=load onclick=\"setTimeout(() => out.innerHTML = '{SAVE}', 150)\">Load</button>"
        "<p id=out></p>",
        ["load", "save"],
    ),
]


@pytest.mark.parametrize(("instruction", "html", "did"), DONE, ids=[case[0][:45] for case in DONE])
async def test_does_what_is_plain(run, instruction, html, did):
    result, happened = await run(html, instruction)
    assert result.completed, result.message
    assert happened == did


LEFT_ALONE = [
    ("click Save", f"{SAVE}{FAR}{SAVE}", "2 elements fit"),
    ("click Save", f"{SAVE}<button disabled>Save</button>", "2 elements fit"),
    ("click Save", f"{SAVE}<iframe srcdoc='{SAVE}'></iframe>", "2 elements fit"),
    ("click Save", "<button disabled>Save</button>", "is disabled"),
    ("click Save", "<button id=d>Save draft</button>", 'nearest labels: the button "Save draft"'),
    ("click Svae", f"<button>Quit</button>{SAVE}", 'nearest labels: the button "Save"'),
    ("click Login", "<h1 id=h>Login</h1><button>Sign in</button>", "plain text"),
    ("click the Save link", SAVE, "nothing on the page fits"),
    ("click the button", SAVE + CONFIRM, "2 elements fit"),
    ("click the fourth Edit link", ROWS, "nothing on the page fits"),
    ("click Edit in the Ali row", ROWS, "nothing on the page fits"),
    ("click Edit in the Ann row", f"<h2>Ann</h2><table>{row('Bob')}</table>", "nothing"),
    (
        "click Edit in the Ann row",
        f"<table>{row('Ann', link=False)}{row('Bob', 'reports to Ann')}</table>",
        '2 rows say "Ann"',
    ),
    ("type 'x' into the last name field", "<input id=n aria-label=Name>", "nothing"),
    ("type 'x'", "<input id=n autofocus>", "names no field"),
    ("select Norway from Country", COUNTRY, '"Norway (north)"'),
    ("press Enter", f"{SEARCH}<button id=e>Enter</button>", "may mean a key"),
    ("press Delete", "<button id=d>Delete account</button>", "For the key"),
    ("press Return", "<a id=r href=#>Return this item</a>", "For the key"),
    ("press 5", SAVE, "For the key"),
    ("press Delete on Save", SAVE, "nothing on the page fits"),
    ("click Save and go back", f"{SAVE}<button>Save and go back</button>", "runs on"),
    (
        "type 'x' into the search box",
        "<input type=search aria-label=Filter><input aria-label='Search users'>",
        "2 elements fit",
    ),
    ("type 'y' into the search box", "<input type=search><input id=searchbar>", "2 elements fit"),
    ("click a link", "<a id=a href=#>A</a>", "nothing on the page fits"),
    ("select Chile?", COUNTRY, "a question"),
    ("click Edit next to Bob?", ROWS, "a question"),
    ("click Save?", SAVE, "a question"),
    ("click Save, then click Delete if it is there", SAVE + CONFIRM, "a condition"),
    ("click Save, then find the price", SAVE, '"find the price" is not a plain command'),
    ("Save my work", SAVE, 'nearest labels: the button "Save"'),
    ("select Yes from Save", SAVE, "nothing on the page fits"),
    ("click Days", "<select multiple aria-label=Days><option>Mon<option>Tue</select>", "nothing"),
    ("accept the dialog", SAVE, "no alert, confirm or prompt"),
]


@pytest.mark.parametrize(("instruction", "html", "why"), LEFT_ALONE, ids=[c[0] for c in LEFT_ALONE])
async def test_never_guesses(run, instruction, html, why):
    result, happened = await run(html, instruction)
    assert (happened, result.steps, result.stop_reason) == ([], [], "error")
    assert why in result.message
    assert "API_KEY" in result.message


async def test_each_command_is_a_free_routine_step_and_no_model_is_asked(run):
    model = ScriptedModel()
    result, _ = await run(SEARCH + SAVE, "type 'x' into Search, click Save", model, max_steps=1)
    assert [action.type for action in result.actions] == ["type", "click", "finish"]
    assert {(step.decided_by, step.agent_output.routine) for step in result.steps} == {
        ("direct", True)
    }
    assert (result.completed, result.usage, model.prompts) == (True, None, [])


async def test_a_value_never_becomes_a_command(run):
    value = "x' into Search, then click Save"
    result, happened = await run(SEARCH + SAVE, "type {q} into Search", variables={"q": value})
    assert happened == [f"q={value}"]
    assert result.steps[0].agent_output.actions[0].text == "{q}"


@pytest.mark.parametrize(
    ("instruction", "value", "did"),
    [
        ("click Edit in the {v} row", "Alice Elm", ["edit-Alice"]),
        ("click {v}", "Save", ["save"]),
        ("click {v}", "the second Edit link", []),
        ("click Save in the {v} row", "", []),
        ("go to {v}", "Settings", []),
    ],
)
async def test_variables_name_things_but_are_not_parsed(run, instruction, value, did):
    result, happened = await run(ROWS + SAVE, instruction, variables={"v": value})
    assert (happened, result.completed) == (did, bool(did))


async def test_a_secret_is_typed_and_stays_out_of_the_result(run):
    echo = "<button id=s onclick='alert(q.value)'>Show</button>"
    result, happened = await run(
        SEARCH + echo, "type {pw} into Search, click Show, click Gone", secrets={"pw": "otter-9431"}
    )
    assert happened == ["q=otter-9431", "s"]
    assert "otter-9431" not in result.model_dump_json()


async def test_an_alert_is_accepted_and_reported(run):
    html = f"<button id=a onclick=\"alert('Out of stock')\">Add</button>{SAVE}"
    result, happened = await run(html, "click Add, click Save")
    assert (result.completed, happened) == (True, ["a", "save"])
    assert "Out of stock" in result.message


async def test_an_unanswered_confirm_is_not_completed(run):
    result, happened = await run(CONFIRM, "click Delete")
    assert not result.completed
    assert "Really?" in result.message
    assert True not in happened


async def test_the_model_takes_over_for_good_and_knows_what_is_left(run):
    model = ScriptedModel({"actions": [{"type": "click", "label": "Send now"}]}, finish("Sent."))
    html = f"{SEARCH}<button id=send>Send now</button>{SAVE}"
    result, happened = await run(html, "type 'x' into Search, click Send, click Save", model)
    assert happened == ["q=x", "send"]
    assert [step.decided_by for step in result.steps] == ["direct", "model", "model"]
    assert "Left to do: click Send; click Save" in model.prompts[0].text


@pytest.mark.parametrize(
    ("kind", "typed", "held"), [("maxlength=4", "123456", "1234"), ("type=number", "1,50", "150")]
)
async def test_nothing_is_submitted_after_a_field_has_dropped_some_text(run, kind, typed, held):
    html = f"<input id=n title=Amount {kind}>{SAVE}"
    result, happened = await run(html, f"enter {typed} in Amount, click Save")
    assert (result.completed, happened) == (False, [f"n={held}"])
    assert f'holds "{held}"' in result.message


async def test_nothing_runs_after_a_failed_action(run):
    cover = "<button id=buy>Buy</button><div style='position:fixed;inset:0 0 50% 0'></div>"
    result, happened = await run(cover + FAR + SAVE, "click Buy, click Save")
    assert (result.completed, happened) == (False, [])
    assert '"click Buy" failed' in result.message


async def test_a_finish_that_verify_rejects_is_not_tried_again(run):
    result, happened = await run(SAVE, "click Save", verify=lambda page, output: "No receipt.")
    assert (result.completed, happened) == (False, ["save"])
    assert "No receipt." in result.message


async def test_goes_to_a_bare_host_and_back(raw_page, web):
    web.add("/b", "<p>Second</p>")
    start = web.add("/a", "<a href=/b>Next</a>")
    result = await Agent(raw_page).execute(
        f"1. Go to {start.removeprefix('http://')}.\n2. Click Next\n3. Wait for Second\n4. Go back"
    )
    assert result.completed, result.message
    assert raw_page.url == start


async def test_scrolls_to_a_heading(run, raw_page):
    result, _ = await run(
        f"<p>See Reviews below</p>{FAR}<h2>Reviews</h2>{FAR}", "scroll to Reviews"
    )
    assert result.completed, result.message
    assert 0 <= (await raw_page.locator("h2").bounding_box())["y"] < 720


async def test_uploads_a_given_file(run, raw_page, tmp_path):
    (tmp_path / "bill.txt").write_text("9")
    html = "<label>Photo <input type=file></label><label>Bill <input type=file id=b></label>"
    result, _ = await run(html, "upload bill.txt to Bill.", files=[tmp_path / "bill.txt"])
    assert result.completed, result.message
    assert await raw_page.evaluate("b.files[0].name") == "bill.txt"


async def test_drags_onto_plain_text(run):
    html = """<p id=card draggable=true>Paint fence</p>
    <p ondragover="event.preventDefault()"
       ondrop="did.push('dropped'); this.after(card)">Done</p>"""
    result, happened = await run(html, "drag Paint fence to Done")
    assert (result.completed, happened) == (True, ["dropped"])


async def test_a_drag_that_moves_nothing_is_not_completed(run):
    result, _ = await run("<p>Paint fence</p><p>Done</p>", "drag Paint fence to Done")
    assert not result.completed
    assert "nothing on the page moved" in result.message


async def test_alerts_without_end_do_not_hold_the_task(visit):
    page = await visit("<button onclick='for (let i = 0; i < 30; i++) alert(i)'>Nag</button>")
    result = await Agent(page).execute("click Nag")
    assert not result.completed
    assert "dialogs without end" in result.message
