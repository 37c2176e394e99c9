"""Markup as component kits write it, cut down from the software in tests/real."""

import pytest


@pytest.mark.parametrize(
    ("html", "view"),
    [
        pytest.param(
            "<div role=radio aria-checked=false><span style=cursor:pointer>Asia</span></div>",
            '[1 radio "Asia"]',
            id="a caption inside its control",
        ),
        pytest.param(
            "<div id=c onclick=''>Room</div><div role=combobox aria-labelledby=c>Single</div>",
            'Room\n[1 combobox "Room" value="Single"]',
            id="a caption that passes the focus on",
        ),
        pytest.param(
            "<div>Country</div><div role=combobox aria-labelledby=v>"
            "<span id=v role=textbox>Norway</span></div>",
            'Country\n[1 combobox "Country" value="Norway"]',
            id="a dropdown that is labelled by its value",
        ),
        pytest.param(
            "<div role=toolbar aria-label=Tools onclick=''>Draft <button>Save</button></div>",
            'Draft [1 button "Save"]',
            id="a panel that listens",
        ),
        pytest.param(
            "<div onclick=''><p>Files</p><ul><li>a.txt<li style='height:9px;display:block'>"
            "<li>b.txt</ul></div>",
            'Files\n[1 clickable "a.txt"]\n[2 clickable "b.txt"]',
            id="a list under a header, with a separator",
        ),
        pytest.param(
            "<button><i style=\"font-family:'Material Icons'\">arrow_back</i> Back</button>",
            '[1 button "Back"]',
            id="an icon font",
        ),
        pytest.param(
            "<button style=padding:9px><span hidden>Light theme</span>"
            "<span style='position:absolute;clip:rect(0,0,0,0)'>Dark theme</span></button>",
            '[1 button "Dark theme"]',
            id="one of several names for screen readers",
        ),
        pytest.param(
            "<div contenteditable aria-label=Code style=white-space:pre>"
            "<div>if a:</div><div>    b()</div></div>",
            '[1 textbox "Code" value="if a:\\n    b()"]',
            id="indentation",
        ),
    ],
)
async def test_view(hands_on, html, view):
    assert (await hands_on(html)).text == view


async def test_a_slider_whose_input_is_clipped_inside_its_thumb(hands_on):
    hands = await hands_on("""<div style="width: 20px; height: 20px; background: blue">
        <input type=range aria-label=Nights oninput="did(value)"
               style="position: absolute; width: 20px; clip-path: inset(50%)"></div>""")
    await hands.do("type", "Nights", text="9")
    assert await hands.log() == ["9"]


async def test_select_closes_the_list_that_it_opened(hands_on):
    hands = await hands_on("""<div id=box role=combobox tabindex=0 aria-label=Tags
          aria-expanded=false onclick="show(true)" onkeydown="show(false)">None</div>
        <div id=list role=listbox hidden onmousedown="return false">
          <div role=option onclick="did('Red')">Red</div></div>
        <script>show = (open) => { box.ariaExpanded = open; list.hidden = !open }</script>""")
    await hands.do("select", "Tags", options=["Red"])
    assert await hands.log() == ["Red"]
    assert "option" not in await hands.look()


async def test_a_start_up_whose_steps_share_one_scheduler_is_waited_for(hands_on, web):
    for name in "abcdef":
        web.add(f"/{name}", name, delay=0.25)
    hands = await hands_on("""<p id=out>Starting</p><script>(async () => {
        for (const name of "abcdef") {
          await new Promise((resolve) => setTimeout(resolve, 10));
          await fetch(name);
        }
        out.textContent = "Ready" })()</script>""")
    assert hands.text == "Ready"


async def test_a_blank_page_is_given_time_to_start(hands_on, web):
    start = "new EventSource('/late').onmessage = () => (document.body.textContent = 'Ready')"
    web.add("/late", "data: go\n\n", delay=0.7, content_type="text/event-stream")
    web.add("/app.js", start, content_type="text/javascript")
    assert (await hands_on("<body><script src=/app.js></script>")).text == "Ready"
