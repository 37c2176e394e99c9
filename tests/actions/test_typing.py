"""Typing into fields whose scripts redraw them, mask them or move the focus."""

import pytest

from surefoot import Agent
from surefoot.browser.document import Document


async def values(hands):
    return await hands.page.evaluate("[...document.querySelectorAll('input')].map((i) => i.value)")


async def test_keys_wait_for_a_field_that_redraws_late(hands_on):
    hands = await hands_on("""<input aria-label=Frame value=old><input aria-label=Server value=old>
        <input aria-label=Stale><script>const [frame, server, stale] = document.body.children;
        const control = (field, later, state = "old") => field.oninput = () => {
          const typed = field.value;
          field.value = state;
          did(typed);
          later(() => field.value = state = typed);
        };
        control(frame, (draw) => requestAnimationFrame(draw));
        control(server, (draw) => fetch("/").then(draw));
        stale.oninput = () => setTimeout((typed) => stale.value = typed, 5, stale.value);
        </script>""")
    for name in ("Frame", "Server", "Stale"):
        await hands.do("type", name, text="Harbour")
    assert await values(hands) == ["Harbour"] * 3
    assert await hands.log() == ["Harbour"[:length] for length in range(1, 8)] * 2


async def test_keys_do_not_wait_for_work_that_leaves_the_field_alone(hands_on, monkeypatch):
    hands = await hands_on("""<input aria-label=Search onkeydown="requestAnimationFrame(Boolean)"
        oninput="clearTimeout(window.t); t = setTimeout(() => did(value), 400)">""")
    asked, call = [], Document.call
    monkeypatch.setattr(Document, "call", lambda *a, **k: asked.append(a[1]) or call(*a, **k))
    await hands.do("type", "Search", text="kettle")
    assert (await hands.log(), asked.count("afterKey")) == (["kettle"], 1)


async def test_a_mask_that_ignores_the_selection_is_erased(hands_on):
    hands = await hands_on(r"""<input aria-label=Phone id=phone value="(555) 12_">
        <input aria-label=Sum value=12.50 onkeydown="setSelectionRange(9, 9)"
          oninput="value = (value.replace(/\D/g, '') / 100).toFixed(2)">
        <input aria-label=Count value=123 onkeypress="return /\d/.test(event.key)">
        <script>let digits = "55512";
        phone.onkeydown = ({ key }) => {
          digits = key == "Backspace" ? digits.slice(0, -1) : digits + key.replace(/\D/g, "");
          let at = 0;
          phone.value = "(___) ___".replace(/_/g, () => digits[at++] ?? "_");
          return false;
        }</script>""")
    await hands.do("type", "Phone", text="(987) 654")
    await hands.do("type", "Sum", text="9.99")
    assert "refused" in (await hands.attempt("type", "Count", text="abc")).message
    assert await values(hands) == ["(987) 654", "9.99", "123"]
    await hands.do("type", "Phone", text="")
    assert (await values(hands))[0] == "(___) ___"


@pytest.mark.parametrize("thief", ["erase.focus()", "offer.showModal()", "this.remove()"])
async def test_keys_go_nowhere_else_when_the_focus_is_taken(hands_on, thief):
    hands = await hands_on(f"""<input aria-label=Note oninput="if (value.length == 2) {thief}">
        <button id=erase onclick="did('erased')">Erase</button>
        <dialog id=offer><input aria-label=Mail></dialog>
        <script>onkeydown = (event) => did(event.key)</script>""")
    outcome = await hands.attempt("type", "Note", text="ab c", submit=True)
    assert not outcome.success and "the focus left" in outcome.message
    await hands.do("press", keys="x")
    assert await hands.log() == ["a", "b", "x"]


async def test_a_text_may_go_on_in_the_next_box_a_larger_box_or_tags(hands_on):
    hands = await hands_on("""<p><input aria-label=Phone maxlength=3 value=111
          oninput="value.length == 3 && nextSibling.focus()"><input maxlength=3 value=222></p>
        <p><input aria-label=Tags onkeydown="if (event.key == ',') {
          this.before(value); value = ''; return false }"></p>
        <p><input aria-label=Search oninput="large.value = value; value = ''; sheet.showModal()">
        <dialog id=sheet><input id=large></dialog>""")
    await hands.do("type", "Phone", text="555987")
    await hands.do("type", "Tags", text="red,blue")
    await hands.do("type", "Search", text="tea")
    assert await values(hands) == ["555", "987", "blue", "", "tea"]


async def test_a_lost_point_sign_or_ending_fails(hands_on):
    hands = await hands_on(r"""<input aria-label=Sum
          oninput="value = (+value.replace(/\D/g, '')).toLocaleString('en')">
        <p contenteditable aria-label=Post onbeforeinput="return innerText.length < 5"></p>""")
    await hands.do("type", "Sum", text="12345")
    for name, text in (("Sum", "1234.50"), ("Sum", "-5000"), ("Post", "abcdefgh")):
        assert "not all of the text" in (await hands.attempt("type", name, text=text)).message


async def test_a_fixed_start_and_the_parts_of_a_date(hands_on):
    part = """<b role=spinbutton contenteditable id={0} aria-label={0} aria-labelledby="{0} born"
        onbeforeinput="did(id + (event.data ?? ' left')); ariaValueNow = event.data; return false"
        >--</b>"""
    hands = await hands_on(f"""<input aria-label=Site value=https://old
          oninput="if (!value.startsWith('https://')) value = 'https://'">
        <p id=born>Born</p>{part.format("day")} / {part.format("month")}""")
    await hands.do("type", "Site", text="new")
    await hands.do("type", "month Born", text="03")
    assert (await values(hands), await hands.log()) == (["https://new"], ["month0", "month3"])


async def test_enter_waits_for_the_page_and_is_left_out_once_that_has_moved_on(hands_on):
    later = "clearTimeout(window.t); t = setTimeout"
    hands = await hands_on(f"""<form onsubmit="did(window.query); return false">
          <input aria-label=Search oninput="{later}(() => query = value, 100)"></form>
        <input aria-label=Short oninput="{later}(() => value = value.slice(0, 2), 100)">
        <input aria-label=Code oninput="{later}(() => (this.remove(), erase.focus()), 100)">
        <button id=erase onclick="did('erased')">Erase</button>""")
    await hands.do("type", "Search", text="tea", submit=True)
    assert not (await hands.attempt("type", "Short", text="abc")).success
    await hands.do("type", "Code", text="12", submit=True)
    assert await hands.log() == ["tea"]


async def test_a_value_set_by_script_must_fit_stay_and_be_within_reach(hands_on):
    hands = await hands_on("""<input type=range aria-label=Level step=10>
        <input type=date aria-label=Limited onchange="value = '2030-01-01'">
        <input type=date aria-label=Free><dialog id=offer>Offer</dialog>""")
    assert "0 to 100, in steps of 10" in (await hands.attempt("type", "Level", text="250")).message
    assert not (await hands.attempt("type", "Limited", text="2031-03-09")).success
    await hands.page.evaluate("offer.showModal()")
    assert not (await hands.attempt("type", "Free", text="2031-03-09")).success
    assert await values(hands) == ["50", "2030-01-01", ""]


async def test_a_component_that_shows_its_label_in_the_place_of_its_field(hands_on):
    hands = await hands_on("""<p id=host style="position:relative;width:200px"></p><script>
        host.attachShadow({ mode: "open", delegatesFocus: true }).innerHTML = `<style>
          input { position: absolute; inset: 0 } input:not(:focus) { opacity: 0 }</style>
          Name<input aria-label=Name>`</script>""")
    await hands.do("type", "Name", text="Bo")
    assert 'textbox "Name" value="Bo"' in await hands.look()


async def test_enter_goes_to_the_field_or_nowhere(hands_on, web):
    form = """<form onsubmit="did('{0}'); return false"><input aria-label={0} oninput="
        clearTimeout(window.t); t = setTimeout(() => {{ {1} }}, 80)"></form>"""
    hands = await hands_on(
        form.format("Suggests", "hint.focus()")
        + form.format("Searches", "blur()")
        + form.format("Leaves", f"location = '{web.add('/next', status=204, delay=0.2)}'")
        + form.format("Asks", "offer.showModal()")
        + """<button id=hint onclick="did('hint')">Teapot</button>
        <dialog id=offer><button onclick="did('offer')">Buy</button></dialog>"""
    )
    for name in ("Suggests", "Searches", "Leaves", "Asks"):
        await hands.do("type", name, text="tea", submit=True)
    assert await hands.log() == ["Suggests", "Searches"]


async def test_a_dialling_code_stays_and_a_last_zero_may_go(hands_on):
    hands = await hands_on(r"""<input aria-label=Phone value="+1 "
          oninput="if (!value.startsWith('+1 ')) value = '+1 ' + value.replace(/\D/g, '')">
        <input aria-label=Sum oninput="clearTimeout(window.t);
          t = setTimeout(() => value = (+value).toLocaleString('en'), 100)">""")
    await hands.do("type", "Phone", text="555")
    assert (await Agent(hands.page).execute("type '1234.50' into Sum")).completed
    assert await values(hands) == ["+1 555", "1,234.5"]
