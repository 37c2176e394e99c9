import pytest

from surefoot.actions import keyboard
from surefoot.actions.keyboard import chords


async def test_typing_reports_what_the_field_made_of_it(hands_on):
    hands = await hands_on("""<input aria-label=Short maxlength=3><input aria-label=Fixed readonly>
        <input aria-label=Deaf onkeydown="return false"><input aria-label=Day type=date>
        <input aria-label=Full value=old><button onclick=did(1)>Pay</button>""")
    assert 'now holds "abc"' in (await hands.attempt("type", "Short", text="abcdef")).message
    for name in ("Fixed", "Deaf", "Day", "Pay"):
        assert not (await hands.attempt("type", name, text="9 March")).success
    await hands.do("type", "Full", text="")
    assert "old" not in await hands.look()
    assert await hands.log() == []


@pytest.mark.parametrize(
    ("field", "text", "kept"),
    [
        ("maxlength=3", "abcdef", False),
        ("type=number", "1,50", False),
        ("oninput=\"value = value.replace(/\\D/g, '')\"", "-5", False),
        ("oninput=\"value = value.replace(/\\D/g, '')\"", "555-1234", True),
        ('oninput="value = value.toUpperCase()"', "ab12", True),
    ],
)
async def test_a_value_that_lost_something_is_not_submitted(hands_on, field, text, kept):
    hands = await hands_on(
        f"<form onsubmit='did(1); return false'><input aria-label=Value {field}></form>"
    )
    outcome = await hands.attempt("type", "Value", text=text, submit=True)
    assert "now holds" in outcome.message
    assert (outcome.success, await hands.log()) == (kept, [1] * kept)


async def test_a_line_break_does_not_send(hands_on):
    hands = await hands_on("""<form onsubmit="did('sent'); return false">
        <input aria-label=Line id=l></form>
        <textarea aria-label=Chat id=t onkeydown="event.key == 'Enter' && did('sent')">
        </textarea>""")
    await hands.do("type", "Chat", text="one\n\ttwo")
    await hands.do("type", "Line", text="one\ntwo")
    assert await hands.page.evaluate("[t.value, l.value, log]") == ["one\n\ttwo", "one two", []]
    await hands.do("type", "Line", text="x", submit=True)
    assert await hands.log() == ["sent"]


async def test_code_boxes_that_move_the_focus_late(hands_on):
    box = (
        "<input maxlength=1 aria-label=D oninput='setTimeout(() => this.nextSibling?.focus(), 20)'>"
    )
    hands = await hands_on(f"<p id=code>{box * 4}</p>")
    await hands.do("type", "D", text="4938")
    assert await hands.page.evaluate("[...code.children].map((b) => b.value).join('')") == "4938"


async def test_select_in_custom_and_dependent_lists(hands_on, web):
    web.add("/towns", "<option>Oslo<option>Bergen", delay=0.3)
    hands = await hands_on("""<p>Large</p>
        <select aria-label=Land onchange="fetch('/towns').then((r) => r.text())
          .then((html) => town.innerHTML = html)"><option>-<option>Norway</select>
        <select aria-label=Town id=town onchange=did(this.value)></select>
        <button onclick="menu.hidden = false">Size</button>
        <ul id=menu hidden onclick="did(event.target.textContent)"><li>Small<li>Large</ul>""")
    await hands.do("select", "Land", options=["norway"])
    assert 'nearest: "Bergen"' in (await hands.attempt("select", "Town", options=["Berg"])).message
    await hands.do("select", "Town", options=["Bergen"])
    await hands.do("select", "Size", options=["Large"])
    assert await hands.log() == ["Bergen", "Large"]


async def test_check_reads_back(hands_on):
    hands = await hands_on("""<label><input type=checkbox onclick="return false">Locked</label>
        <label><input type=checkbox hidden onchange=did(this.checked)>I accept the
          <a href=# onclick="did('link')">long terms and conditions of sale</a></label>""")
    assert not (await hands.attempt("check", "Locked", checked=True)).success
    for _ in range(2):
        await hands.do("check", "I accept the long terms and conditions of sale", checked=True)
    assert await hands.log() == [True]


async def test_upload_through_a_chooser(hands_on, tmp_path):
    (tmp_path / "a.txt").write_text("x")
    hands = await hands_on(
        """<button onclick="i = document.createElement('input'); i.type = 'file';
           i.onchange = () => did(i.files[0].name); i.click()">Attach</button>""",
        files=["a.txt"],
    )
    assert "use upload" in (await hands.do("click", "Attach")).message
    await hands.do("upload", "Attach", files=["a.txt"])
    assert await hands.log() == ["a.txt"]


async def test_a_refused_drop_is_a_failure(hands_on):
    hands = await hands_on("<p draggable=true>Card</p><br><br><button>Bin</button>")
    outcome = await hands.attempt("drag", "Card", to_ref=hands.ref("Bin"))
    assert "did not accept the drop" in outcome.message


async def test_scrolling_finds_the_box_that_scrolls(hands_on):
    hands = await hands_on("""<body style="margin:0;overflow:hidden">
        <main id=m style="height:100vh;overflow:auto"><p style="height:900px">Text</p></main>""")
    assert (await hands.do("scroll", direction="down")).record.scroll_y > 100
    assert "already at the end" in (await hands.do("scroll", direction="down")).message


async def test_keys(hands_on):
    hands = await hands_on("<input aria-label=A onkeydown='did(event.key + event.ctrlKey)'>")
    await hands.do("press", "A", keys="page down")
    assert "is not a key" in (await hands.attempt("press", keys="Control+Banana")).message
    await hands.do("press", keys="esc")
    assert await hands.log() == ["PageDownfalse", "Controltrue", "Escapefalse"]
    assert chords("alt + F4 shift+tab alt++") == ["Alt+F4", "Shift+Tab", "Alt++"]


async def test_text_goes_in_at_once_only_where_no_script_listens(hands_on, monkeypatch):
    hands = await hands_on("""<input aria-label=Plain value=old onchange=did(value)>
        <input aria-label=Own oninput=did(value)>
        <p onkeyup=did(event.key)><input aria-label=Inner>""")
    by_key, type_text = [], keyboard.type_text

    def spy(document, text, **options):
        by_key.append(text)
        return type_text(document, text, **options)

    monkeypatch.setattr(keyboard, "type_text", spy)
    for name, text in (("Plain", "ab"), ("Own", "cd"), ("Inner", "ef")):
        await hands.do("type", name, text=text)
    await hands.page.evaluate("addEventListener('keydown', (event) => did(event.key), true)")
    await hands.do("type", "Plain", text="gh")
    assert by_key == ["cd", "ef", "gh"]
    assert await hands.log() == ["ab", "c", "cd", "e", "f", "g", "h"]
