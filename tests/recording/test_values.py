"""Values as people have them, on pages that hold the same words by chance."""

import unicodedata

import pytest

from surefoot import Agent, UsageError
from surefoot.testing import ScriptedModel, finish
from tests.support.recording import FILE, click, table, type_

FORM = """<label>Name <input id=n></label>
    <button onclick="did(n.value, 'Gespeichert: ' + n.value.length)">Speichern</button>"""
ODD = ["{name}", "a {*} b", 'O\'Neil "Jr"', "C:\\new\\1", "$1 (.*)", "山田 太郎", "عمر", "1", "no"]


@pytest.mark.parametrize("first", ["Ada", "{x} & co", "山田", "a\\1", "50%"])
async def test_any_value_is_typed_as_it_is(stage, first):
    steps = [type_("Name", first), click("Speichern"), finish()]
    await stage.record(FORM, "Speichere {name}", steps, variables={"name": first})
    assert '"when"' not in FILE.read_text()

    for value in ODD if first == "Ada" else ODD[:1]:
        result = await stage.run(FORM, "Speichere {name}", variables={"name": value})
        assert (result.recording, stage.log) == ("replayed", [value]), result.message


def orders(*rows):
    head = "<tr><th>Order<th>Customer<th>Seller<th>State<th>"
    return table(*rows, button="Cancel").replace("<table>", f"<table>{head}")


async def test_a_value_in_another_column_names_no_row(stage):
    task, rows = "Cancel for {who}", [("A-1", "Ada", "Cy", "new"), ("A-2", "Bo", "Di", "new")]
    await stage.record(
        orders(*rows), task, [click("Cancel", "Ada"), finish()], variables={"who": "Ada"}
    )

    await stage.run(orders(*rows), task, variables={"who": "Di"})
    assert stage.log == []
    await stage.run(orders(*rows, ("A-3", "Di", "Bo", "new")), task, variables={"who": "Di"})
    assert stage.log == ["A-3 Di Bo new"]


async def test_a_condition_that_every_row_met_still_holds(stage):
    task, who = "Cancel the pending order of {who}", {"variables": {"who": "Ada"}}
    other = ("A-2", "Bo", "Di", "Pending")
    steps = [click("Cancel", "Ada"), finish()]
    await stage.record(orders(("A-1", "Ada", "Cy", "Pending"), other), task, steps, **who)

    await stage.run(orders(("A-1", "Ada", "Cy", "Shipped"), other), task, **who)

    assert stage.log == []


async def test_a_link_keeps_what_it_does(stage):
    def page(*labels):
        return "".join(f"<p><a href=# onclick=\"did('{x}')\">{x}</a></p>" for x in labels)

    steps = [click("Archiv - Ada"), finish()]
    links = page("Archiv - Ada", "Archiv - Bo")
    await stage.record(links, "Lege {wer} ab", steps, variables={"wer": "Ada"})

    await stage.run(page("Sperre - Bo", "Archiv - Cy"), "Lege {wer} ab", variables={"wer": "Bo"})
    assert stage.log == []
    await stage.run(page("Sperre - Bo", "Archiv - Bo"), "Lege {wer} ab", variables={"wer": "Bo"})
    assert stage.log == ["Archiv - Bo"]


@pytest.mark.parametrize(
    ("page", "first", "second"),
    [
        (
            """<button>Nein, danke</button><button>Ja, danke</button>
            <label><input type=checkbox> Post</label>""",
            "nein",
            "ja",
        ),
        (
            """<label><input type=radio name=v checked><b>Standard</b> 3 Tage</label>
            <label><input type=radio name=v><b>Express</b> 1 Tag</label>""",
            "Standard",
            "Express",
        ),
    ],
    ids=["a word of a label", "the page's own choice"],
)
async def test_a_value_that_only_stood_nearby_is_a_branch(stage, page, first, second):
    page = f"<div>{page}<button onclick=\"did('sent', 'Danke')\">Senden</button></div>"
    steps = [click("Nein, danke")] * (first == "nein") + [click("Senden"), finish()]
    await stage.record(page, "Melde an: {wahl}", steps, variables={"wahl": first})

    result = await stage.run(page, "Melde an: {wahl}", variables={"wahl": second})

    assert (result.completed, stage.log) == (False, [])


async def test_a_box_that_is_ticked_already_stays_ticked(stage):
    page = """<label><input type=checkbox id=c {}> Post</label>
        <button onclick="did(c.checked, 'Danke')">Senden</button>"""
    await stage.record(page.format(""), "Bestelle Post", [click("Post"), click("Senden"), finish()])

    result = await stage.run(page.format("checked"), "Bestelle Post")

    assert (result.recording, stage.log) == ("replayed", [True])


async def test_accents_match_however_they_are_encoded(stage):
    page, steps = table(("Ada",), ("Zoë",)), [click("Delete", "Ada"), finish()]
    await stage.record(page, "Delete {who}", steps, variables={"who": "Ada"})

    await stage.run(page, "Delete {who}", variables={"who": unicodedata.normalize("NFD", "Zoë")})

    assert stage.log == ["Zoë"]


@pytest.mark.parametrize("spelling", ["%C3%85se%20O'Neil", "%c3%85se+O%27Neil", "Åse O'Neil"])
async def test_a_value_in_an_address_stays_one_value(stage, web, spelling):
    url = web.add("/find", FORM)
    steps = [{"type": "navigate", "url": f"{url}?q={spelling}&n=5"}, finish()]
    await stage.record("", "Open the search for {q}", steps, variables={"q": "Åse O'Neil"})
    assert "Neil" not in FILE.read_text()

    await stage.run("", "Open the search for {q}", variables={"q": "R&D #1+2"})

    assert web.requests[-1].query == {"q": "R&D #1+2", "n": "5"}


async def test_a_blank_tab_does_not_open_another_values_page(stage, web):
    await stage.page.goto(web.add("/people/ada-pell", "<label>Name <input></label>"))
    model, task = ScriptedModel([type_("Name", "{who}"), finish()]), "Sign for {who}"
    await Agent(stage.page, model=model).execute(
        task, recording=FILE, variables={"who": "Ada Pell"}
    )

    await stage.page.goto("about:blank")
    with pytest.raises(UsageError, match="first page.*who"):
        await Agent(stage.page).execute(task, recording=FILE, variables={"who": "Bo Li"})
    result = await Agent(stage.page).execute(task, recording=FILE, variables={"who": "Ada Pell"})
    assert result.recording == "replayed"


async def test_a_secret_is_nowhere_in_the_file(stage, web):
    secret = "Tr0ub4dor &/é"
    web.route("/in", lambda r: f"<h1>Hallo {r.query['p']}</h1><p>Kennwort {r.query['p']}: 7</p>")
    page = "<form action=/in><label>Wort <input name=p></label><button>Los</button></form>"
    steps = [type_("Wort", "{wort}"), click("Los")], finish(output=7)
    options = {"secrets": {"wort": secret}}
    await stage.record(page, "Melde dich mit {wort} an", *steps, options=options, output_schema=int)

    assert "ub4dor" not in FILE.read_text()


@pytest.mark.parametrize(
    ("rows", "first", "absent", "present"),
    [
        ([("aB3x",), ("cD4y",)], "aB3x", "cD4Y", "cD4y"),
        ([("12", "35", "Ada"), ("13", "46", "Bo")], "12", "46", "13"),
        ([("A-1", "Ada", "Cy"), ("A-2", "Bob", "Di")], "Ada", "Di", "Bob"),
    ],
    ids=["case of a code", "another number", "no headings"],
)
async def test_a_look_alike_value_names_no_row(stage, rows, first, absent, present):
    page, task = table(*rows), "Delete entry {key}"
    await stage.record(page, task, [click("Delete", first), finish()], variables={"key": first})

    assert not (await stage.run(page, task, variables={"key": absent})).completed
    assert stage.log == []
    await stage.run(page, task, variables={"key": present})
    assert stage.log == [" ".join(rows[1])]


async def test_a_german_question_keeps_its_nouns(stage):
    def page(noun):
        ask = f"confirm(`Den {noun} von ${{closest('tr').cells[1].textContent}} löschen?`)"
        button = f"""<button onclick="{ask} && did('gone', 'Erledigt')">Los</button>"""
        return f"<table><tr><td>K-1<td>Ada Pell<td>{button}<tr><td>K-2<td>Bo Li<td>{button}"

    steps = click("Los", "K-1"), {"type": "dialog", "accept": True}, finish()
    await stage.record(page("Entwurf"), "Lösche {nr}", *steps, variables={"nr": "K-1"})

    assert (await stage.run(page("Entwurf"), "Lösche {nr}", variables={"nr": "K-2"})).completed
    await stage.run(page("Zugang"), "Lösche {nr}", variables={"nr": "K-2"})
    assert stage.log == []


@pytest.mark.parametrize(("method", "calls"), [("get", 0), ("post", 1)])
async def test_what_a_lookup_finds_is_no_sign_of_success(stage, web, method, calls):
    names = {"1042": "Ada Pell", "2077": "Bram Oake", "3001": "Cato Finch"}
    button = "<button onclick=\"this.after('Storniert')\">Stornieren</button>"
    web.route("/s", lambda r: f"<h1>{names[(r.query or r.form)['n']]}</h1><p>{button}")
    page = (
        f"<form action=/s method={method}><label>Nr <input name=n></label><button>Suchen</button>"
    )
    steps = [type_("Nr", "{n}"), click("Suchen"), click("Stornieren"), finish()]
    await stage.record(page, "Storniere {n}", steps, variables={"n": "1042"})

    result = await stage.run(page, "Storniere {n}", finish(), variables={"n": "2077"})
    assert (result.completed, stage.calls) == (True, calls)
    assert (await stage.run(page, "Storniere {n}", variables={"n": "3001"})).completed
    assert not any(name in FILE.read_text() for name in names.values())


async def test_an_id_of_one_in_the_first_address_is_free(stage, web):
    url = web.add("/item", "<button onclick=\"this.after('Done')\">Archive</button>")
    model = ScriptedModel([click("Archive"), finish()])
    for number, report in (("1", "recorded"), ("2", "replayed")):
        await stage.page.goto(f"{url}?id={number}")
        agent = Agent(stage.page, model=model, direct=False)
        result = await agent.execute("Archive it", recording=FILE, variables={"id": number})
        assert result.recording == report
