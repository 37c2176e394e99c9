"""An action reaches the element that was seen, or says why it did not."""

import pytest

ROWS = """<div id=list></div><script>
  function draw(names) { list.innerHTML = names.map((name) =>
    `<div><b>${name}</b>
     <button onclick="did(this.parentNode.firstChild.innerText)">Delete</button></div>`)
    .join("") }
  draw(["Order 17", "Order 18", "Order 19"])</script>"""


async def test_a_replaced_twin_is_followed(hands_on):
    hands = await hands_on(ROWS)
    await hands.page.evaluate("draw(['Order 19', 'Order 20', 'Order 18'])")
    await hands.do("click", ref=hands.ref("Delete", 1))
    assert await hands.log() == ["Order 18"]


@pytest.mark.parametrize(
    "change",
    [
        "list.children[1].firstChild.textContent = 'Order 81'",
        "list.children[1].lastChild.textContent = 'Buy'",
        "draw(['Order 17'])",
        "draw(['Order 18', 'Order 18'])",
    ],
)
async def test_a_recycled_relabelled_lost_or_doubled_row_is_refused(hands_on, change):
    hands = await hands_on(ROWS)
    await hands.page.evaluate(change)
    for _ in range(2):
        assert not (await hands.attempt("click", ref=hands.ref("Delete", 1))).success
    assert await hands.log() == []


async def test_a_dialog_that_now_asks_something_else_is_refused(hands_on):
    hands = await hands_on("""<div role=dialog><h2>Confirm</h2><p id=q>Delete Ann?</p>
        <button onclick=did(1)>OK</button></div>""")
    await hands.page.evaluate("q.textContent = 'Delete everybody?'")
    for _ in range(2):
        assert not (await hands.attempt("click", "OK")).success
    assert await hands.log() == []


async def test_a_cover_is_named(hands_on):
    hands = await hands_on("<button onclick=did(1)>Pay</button><input aria-label=Name>")
    await hands.page.evaluate("""document.body.insertAdjacentHTML("beforeend",
        '<div style="position:fixed;inset:0;background:#fff" onclick="did(2)">Cookies?</div>')""")
    for outcome in (
        await hands.attempt("click", "Pay"),
        await hands.attempt("type", "Name", text="x"),
    ):
        assert not outcome.success
        assert 'covered by <div> "Cookies?"' in outcome.message
    assert await hands.log() == []


async def test_a_cover_that_comes_with_the_pointer_gets_no_click(hands_on):
    hands = await hands_on("""<button onmouseover="ad.hidden=false" onclick=did(1)>Pay</button>
        <a id=ad hidden onclick=did(2) style="position:fixed;inset:0">Advert</a>""")
    assert not (await hands.attempt("click", "Pay")).success
    assert await hands.log() == []


async def test_a_row_is_clicked_beside_its_button(hands_on):
    hands = await hands_on("""<div style="cursor:pointer;width:300px" onclick="did('row')">Ann
        <button style="width:200px" onclick="did('x')">Delete</button></div>""")
    await hands.do("click", "Ann")
    assert await hands.log() == ["row"]


async def test_a_button_pushed_away_by_a_blur_is_not_reported_as_clicked(hands_on):
    hands = await hands_on("""<input aria-label=Name onblur="hint.hidden=false">
        <p id=hint hidden style="height:90px">Looks good</p>
        <div><button onclick=did(1)>Save</button></div>""")
    await hands.do("type", "Name", text="Ann")
    outcome = await hands.attempt("click", "Save")
    assert (outcome.success, await hands.log()) in [(True, [1]), (False, [])]


@pytest.mark.parametrize(
    "style",
    [
        "transform:scale(.5);transform-origin:0 0;padding:30px",
        "rotate:20deg;margin:90px;border:9px solid",
        "zoom:1.6;margin-top:1500px",
    ],
)
async def test_a_cross_site_frame_however_it_is_placed(hands_on, web, style):
    inner = "".join(
        f"<button onclick='parent.postMessage({n},`*`)'>B{n}</button>" for n in range(9)
    )
    web.add("/inner", f"<div style='height:400px'></div>{inner}")
    hands = await hands_on(f"""<iframe src="{web.other_origin}/inner" style="{style}"></iframe>
        <script>onmessage = (event) => did(event.data)</script>""")
    await hands.do("click", "B7")
    await hands.page.wait_for_function("log.length")
    assert await hands.log() == [7]


async def test_a_frame_without_scripts_and_a_written_one(hands_on, web):
    web.add("/next", "<p>Sent</p>")
    hands = await hands_on("""<iframe sandbox="allow-forms" srcdoc="<form action=/next>
        <input name=q aria-label=Query><button>Go</button></form>"></iframe>
        <iframe id=f></iframe>
        <script>f.contentDocument.write("<body contenteditable aria-label=Doc>Old")
        f.contentDocument.close()</script>""")
    await hands.do("type", "Doc", text="New")
    await hands.do("type", "Query", text="tea")
    await hands.do("click", "Go")
    text = await hands.look()
    assert "Sent" in text
    assert 'value="New"' in text
    assert web.requests[-1].query == {"q": "tea"}


async def test_labels_never_guess(hands_on):
    hands = await hands_on("""<button onclick=did(1)>Save</button><button disabled>Save</button>
        <button onclick=did(2)>Send now</button><button onclick=did(3)>1.5</button>""")
    for label in ("Save", "Send", "15"):
        assert not (await hands.attempt("click", label=label)).ran
    await hands.do("click", label="send NOW!")
    assert await hands.log() == [2]


async def test_a_ref_from_a_page_that_is_gone_does_not_run(hands_on, web):
    web.add("/next", "<button>Other</button>")
    hands = await hands_on("<a href=/next>Next</a><button>Stay</button>")
    await hands.do("click", "Next")
    outcome = await hands.attempt("click", "Stay")
    assert not outcome.ran
    assert "is gone" in outcome.message


async def test_a_frame_that_moves_between_sites_is_followed(hands_on, web):
    web.add("/a", f"<a href='{web.origin}/b'>Home</a>")
    web.add("/b", f"<a href='{web.other_origin}/a'>Away</a>")
    hands = await hands_on(f"<iframe src='{web.other_origin}/a'></iframe>")
    for name in ("Home", "Away", "Home"):
        await hands.do("click", name)
        await hands.look()
    assert [element.name for element in hands.view.elements] == ["Away"]
