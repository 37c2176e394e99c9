"""A submission that did not work is never completed, and never made again, in any language."""

import pytest

from surefoot.testing import finish
from tests.support.recording import FILE, click, judged, type_
from tests.support.web import Response

TASK = "Bestelle den Kessel"
STEPS = [click("Kaufen"), finish()]


def till(says, before=""):
    return f"""{before}<button onclick="did('buy', '{says}')">Kaufen</button>"""


@pytest.mark.parametrize(
    ("first", "again", "refused"),
    [
        ("注文1041を受け付けました", "注文77を受け付けました", "注文78を受け付けできません"),
        ("Auftrag 1041 angelegt", "Auftrag A-7 angelegt", "Auftrag 78 nicht angelegt"),
        ("Commande 1041", "Commande 2 077", "Commande 78 refusée"),
        ("Order 1041 placed", "Order KQZX placed", "Order 78 cannot be placed"),
        ("Am 3. Mai 2031 bestellt", "Am 21. Juni 2031 bestellt", "Am 3. Mai 2031 nicht bestellt"),
        ("", "", "Karte abgelehnt"),
    ],
)
async def test_only_what_varies_is_free(stage, first, again, refused):
    await stage.record(till(first), TASK, STEPS)

    assert (await stage.run(till(again), TASK)).recording == "replayed"
    result = await stage.run(till(refused), TASK)
    assert not result.completed and refused in result.message


@pytest.mark.parametrize("says", ["", "Karte abgelehnt"])
async def test_an_earlier_confirmation_is_not_todays(stage, says):
    await stage.record(till("Auftrag 12 angelegt"), TASK, STEPS)
    earlier = "<p>Auftrag 12 angelegt</p>"

    assert not (await stage.run(till(says, earlier), TASK)).completed
    assert (await stage.run(till("Auftrag 13 angelegt", earlier), TASK)).completed


async def test_a_long_page_is_known_by_its_message(stage, web):
    details = "".join(f"<div>{text}</div>" for text in ("Ware", "Preis", "Menge", "Ort", "Hilfe"))
    page = "<form method=post action=/kasse><button>Kaufen</button></form>"
    web.add("/kasse", f"<h1>Kasse</h1><p>Ihr Auftrag ist eingegangen.</p>{details}")
    await stage.record(page, TASK, STEPS)

    web.add("/kasse", f"<h1>Kasse</h1><p>Ihre Karte wurde abgelehnt.</p>{details}")
    assert not (await stage.run(page, TASK)).completed


async def test_a_server_error_is_not_the_recorded_page(stage, web):
    page = "<form method=post action=/kasse><button>Kaufen</button></form>"
    web.add("/kasse", "<a href=/>Start</a>")
    await stage.record(page, TASK, STEPS)

    web.add("/kasse", "<a href=/>Start</a>", status=503)
    result = await stage.run(page, TASK)
    assert not result.completed and "503" in result.message


@pytest.mark.parametrize(
    ("works", "fails"),
    [
        ("row.remove()", ""),
        ("row.cells[1].textContent = 'Frei'", "row.cells[1].textContent = 'Gesperrt'"),
        ("row.cells[1].textContent = 'Frei'", ""),
    ],
)
async def test_a_row_that_changed_must_change_again(stage, works, fails):
    def page(script):
        button = f"""<button onclick="const row = closest('tr'); {script}">Los</button>"""
        rows = [("Ada", "Offen"), ("Bo", "Offen"), ("Cy", "Frei")]
        return "<table>" + "".join(f"<tr><td>{a}<td>{b}<td>{button}" for a, b in rows)

    steps = [click("Los", "Ada"), finish()]
    await stage.record(page(works), "Erledige {wer}", steps, variables={"wer": "Ada"})

    assert (await stage.run(page(works), "Erledige {wer}", variables={"wer": "Bo"})).completed
    assert not (await stage.run(page(fails), "Erledige {wer}", variables={"wer": "Bo"})).completed


def posts(web):
    return sum(request.method == "POST" for request in web.requests)


@pytest.mark.parametrize("control", ["<button {}>Continue</button>", "<a href=# {}>Continue</a>"])
async def test_whatever_posts_is_a_submission(stage, web, control):
    post = "onclick=\"fetch('/pay', {method: 'POST'}).then(r => r.text()).then(say)\""
    page = control.format(post) + "<p><button>Leave</button>"
    web.route("/pay", lambda request: Response("Alles klar", content_type="text/plain"))
    await stage.record(page, TASK, [click("Continue"), click("Leave"), finish()])

    web.route("/pay", lambda request: Response("Moment bitte", content_type="text/plain"))
    result = await stage.run(page, TASK, click("Continue"), finish(success=False))

    assert (result.completed, posts(web)) == (False, 2)


async def test_a_repair_does_not_reload_a_posted_form(stage, web):
    page = "<form method=post action=/kasse><button>Kaufen</button></form>"
    web.add("/kasse", "<p>Danke</p><button>Beleg</button>")
    await stage.record(page, TASK, [click("Kaufen"), click("Beleg"), finish()])

    web.add("/kasse", "<p>Danke</p>")
    await stage.run(page, TASK, {"type": "reload"}, finish(success=False))

    assert posts(web) == 2


async def test_what_enter_submitted_is_not_submitted_by_its_button(stage):
    form = """<form onsubmit="did('send', 'Danke'); return false">
        <label>Text <input></label><button>Senden</button></form>"""
    steps = [type_("Text", "Hallo", submit=True), click("Beleg"), finish()]
    await stage.record(form + "<button>Beleg</button>", "Sende Hallo", steps)

    await stage.run(form, "Sende Hallo", click("Senden"), finish(success=False))

    assert stage.log == ["send"]


async def test_a_renamed_submission_is_made_once(stage):
    steps = [click("Kaufen"), click("Beleg"), finish()]
    await stage.record(till("Danke") + "<button>Beleg</button>", TASK, steps)

    page = till("Danke").replace("Kaufen", "Zahlen")
    await stage.run(page, TASK, click("Zahlen"), click("Zahlen"), finish(success=False))

    assert stage.log == ["buy"]


async def test_a_judged_submission_is_made_once(stage):
    def page(says):
        return "<table>" + "".join(f"<tr><td>{name}<td>{till(says)}" for name in ("Topf", "Krug"))

    task, choice = "Kaufe das Billigste", judged(click("Kaufen", "Topf"))
    await stage.record(page("Danke"), task, choice, finish())
    saved = FILE.read_bytes()

    await stage.run(page("Moment bitte"), task, choice, choice, finish(success=False))

    assert (stage.log, FILE.read_bytes()) == (["buy"], saved)


async def test_an_alert_is_an_outcome(stage):
    page = "<button onclick=\"alert('{}')\">Kaufen</button>"
    steps = [click("Kaufen"), {"type": "dialog", "accept": True}, finish()]
    await stage.record(page.format("Auftrag 1 angelegt"), TASK, *steps)

    assert (await stage.run(page.format("Auftrag 2 angelegt"), TASK)).completed
    assert not (await stage.run(page.format("Karte abgelehnt"), TASK)).completed
