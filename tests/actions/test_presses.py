"""Clicks whose target is covered, moved or changed by the pointer and the focus themselves."""

import pytest


@pytest.mark.parametrize(
    "upset",
    [
        "save.disabled = true; setTimeout(() => save.disabled = false, 50)",
        "sheet.hidden = false; setTimeout(() => sheet.hidden = true, 50)",
        "save.parentNode.style.marginTop = '90px'",
    ],
)
async def test_a_click_is_made_although_leaving_a_field_upsets_it(hands_on, upset):
    hands = await hands_on(f"""<input aria-label=Name onblur="{upset}">
        <p><button id=save onclick=did(1) onmousedown="ripple = 1">Save</button></p>
        <div id=sheet hidden style="position:fixed;inset:0"></div>""")
    await hands.do("type", "Name", text="x")
    await hands.do("click", "Save")
    assert await hands.log() == [1]


async def test_what_our_own_pointer_or_focus_holds_is_let_go(hands_on):
    hands = await hands_on("""<style>#help:hover ~ #tip { display: block }</style>
        <button id=help>Help</button><br><button onclick=did(1)>Under</button>
        <iframe height=40 srcdoc="<button onclick=parent.did(2)>Framed</button>"></iframe>
        <div id=tip hidden style="position:absolute;inset:30px 50% 50% 0;background:#0003"></div>
        <input aria-label=Name onchange="save.disabled = false">
        <button id=save disabled onclick=did(3)>Save</button>""")
    for name in ("Help", "Under", "Help", "Framed"):
        await hands.do("click", name)
    await hands.do("type", "Name", text="x")
    await hands.do("click", "Save")
    assert await hands.log() == [1, 2, 3]


async def test_a_click_avoids_parts_with_a_click_of_their_own(hands_on):
    hands = await hands_on("""<p role=tab onclick="did('tab')" style="display:inline-flex">a.py
          <i onclick="did('close')" style="width:60px"></i></p>
        <div onclick="did('card')" style="width:310px">Video<iframe></iframe></div>""")
    await hands.do("click", "a.py")
    await hands.do("click", "Video")
    assert await hands.log() == ["tab", "card"]


async def test_a_row_that_is_recycled_at_the_last_moment_or_has_no_text(hands_on):
    hands = await hands_on("""<input aria-label=Filter onchange="first.innerText = 'Cy'"><ul>
        <li><b id=first>Ann</b> <button onclick=did(1)>Remove</button>
        <li onpointermove="firstChild.data = 'Di'">Bo <button onclick=did(2)>Remove</button></ul>
        <table><tr><td><input id=name1 value=Ed><td><button onclick=did(3)>Drop</button>
        <tr><td><input value=Flo><td><button>Drop</button></table>""")
    await hands.page.evaluate("name1.value = 'Flo'")
    assert "has changed" in (await hands.attempt("click", "Drop")).message
    await hands.do("type", "Filter", text="C")
    for nth in range(2):
        assert not (await hands.attempt("click", ref=hands.ref("Remove", nth))).success
    assert await hands.log() == []


async def test_checking_a_row_that_gives_way_to_the_next(hands_on):
    hands = await hands_on("""<ul><li><input type=checkbox aria-label=Done onchange="did(1);
          checked = false; nextSibling.data = 'Eggs'; parentNode.nextSibling.remove()">Milk
        <li><input type=checkbox aria-label=Done>Eggs</ul>""")
    assert "its row changed" in (await hands.do("check", "Done")).message
    assert await hands.log() == [1]


async def test_a_drop_lands_where_its_place_has_moved_to_or_under_its_title(hands_on):
    hands = await hands_on("""<body ondragover="return false"><p draggable=true
          ondragstart="setTimeout(() => spare.style.height = '90px')">Card</p>
        <div id=spare ondrop="did('spare')"></div><p ondrop="did('bin')">Bin</p></body>""")
    await hands.do("drag", "Card", to_ref=hands.ref("Bin"))
    await hands.page.evaluate("""document.body.innerHTML = `<p style="cursor:grab">Task</p>
        <h3>Done</h3><div style="height:90px" onpointerup="did('column')"></div>`""")
    await hands.do("drag", label="Task", to_label="Done")
    assert await hands.log() == ["bin", "column"]


async def test_slides_and_strips_that_only_the_wheel_moves(hands_on):
    hands = await hands_on("""<body style="overflow:hidden"><p id=slide>One</p>
        <div aria-label=Map style="height:50px;overflow:hidden"
          onwheel="event.deltaX && did('east')">Land</div>
        <script>onwheel = (event) => { if (event.deltaY) slide.innerText = "Two" }</script>""")
    assert (await hands.do("scroll", direction="down")).record.scroll_y > 0
    assert "already at the end" in (await hands.do("scroll", direction="down")).message
    await hands.do("scroll", "Map", direction="right")
    assert "Two" in await hands.look() and await hands.log() == ["east"]


async def test_a_press_that_acts_by_itself_is_not_repeated(hands_on):
    hands = await hands_on("""<form><input aria-label=Name>
        <button type=button onpointerdown="did(1); disabled = true;
          setTimeout(() => disabled = false, 50)">Send</button>
        <p><button type=button onmousedown="did(2); parentNode.style.marginTop =
          parentNode.offsetTop + 50 + 'px'">More</button></form>""")
    for name in ("Send", "More"):
        await hands.do("type", "Name", text=name)
        await hands.attempt("click", name)
    assert await hands.log() == [1, 2]


async def test_a_row_may_show_what_was_entered_in_it(hands_on):
    hands = await hands_on("""<li><b>Pot</b> <input aria-label=Name
        onchange="previousElementSibling.innerText = value">
        <button onclick=did(1)>Save</button>""")
    await hands.do("type", "Name", text="Pan")
    await hands.do("click", "Save")
    assert await hands.log() == [1]
