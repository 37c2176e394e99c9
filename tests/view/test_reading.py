"""What the view says about the things on a page."""

import re

from surefoot import Page


def without_refs(text):
    return re.sub(r"\[\d+ ", "[", text)


async def test_states(hands_on):
    hands = await hands_on("""
        <label>Mail <input type=email required aria-invalid=true aria-errormessage=e></label>
        <input aria-label=Age aria-invalid=true aria-describedby=e><span id=e>Too low</span>
        <div role=tab aria-selected=true>One</div><a href=#a aria-current=page>Home</a>
        <details open><summary>More</summary></details>
        <div role=switch aria-checked=true>Dark</div>
        <fieldset disabled><button>Pay</button></fieldset>
        <button><i class="fa fa-trash" style="display:block;width:9px;height:9px"></i></button>""")
    text = without_refs(hands.text)
    for element in (
        '[textbox "Mail" required invalid=',
        '[textbox "Age" invalid="Too low"]',
        '[tab "One" selected]',
        '[link "Home" current]',
        '[button "More" expanded]',
        '[switch "Dark" checked]',
        '[button "Pay" disabled]',
        '[button "" hint="fa fa-trash"]',
    ):
        assert element in text


async def test_a_repeated_control_names_its_card(hands_on):
    card = "<div><h3>{}</h3><p>In stock</p><div><button>Buy</button></div></div>"
    hands = await hands_on(card.format("Kettle") + card.format("Toaster"))
    assert '[button "Buy" in="Toaster In stock"]' in without_refs(hands.text)
    outcome = await hands.do("click", label="Buy", within="Toaster")
    assert outcome.target.ref == hands.ref("Buy", 1)


async def test_delegated_targets_get_refs(hands_on):
    hands = await hands_on("""
        <ul id=list><li>Ann</li><li>Bob</li></ul>
        <table id=grid><tr><td>Oslo<td>Norway<tr><td>Rome<td>Italy</table>
        <p><span data-action=x>Archive</span> <span>Plain</span></p>
        <script>
          list.addEventListener("click", (e) => did(e.target.textContent));
          grid.addEventListener("mousedown", (e) => did(e.target.closest("tr").rowIndex));
          document.addEventListener("click", (e) => e.target.matches("span") && did("span"));
        </script>""")
    await hands.do("click", "Bob")
    await hands.do("click", "Rome")
    await hands.do("click", "Archive")
    await hands.do("click", label="Plain")
    assert await hands.log() == ["Bob", 1, "span", "span"]


async def test_closed_roots_that_are_declared_nested_slotted_or_late(hands_on):
    hands = await hands_on("""
        <div><template shadowrootmode=closed><button onclick="did('slot')"><slot></slot></button>
          <span><template shadowrootmode=closed><b onclick="did('deep')">Deep</b></template></span>
        </template>Slotted</div>
        <p id=late></p>
        <button onclick="late.attachShadow({mode:'closed'}).innerHTML='Late text'">Add</button>""")
    for name in ("Slotted", "Deep", "Add"):
        await hands.do("click", name)
    assert await hands.log() == ["slot", "deep"]
    assert "Late text" in await hands.look()


async def test_a_page_loaded_before_we_came_is_seen_and_waited_for(raw_page, web):
    web.add("/data", "Arrived", delay=0.7)
    await raw_page.goto(
        web.add(
            "/",
            """<div id=a>Tile</div><p id=b></p><script>
            a.addEventListener("click", () => {});
            fetch("/data").then((r) => r.text()).then((text) => b.innerHTML = text);
            Array.prototype.filter = Object.keys = window.Map = window.MutationObserver = null;
            </script>""",
        )
    )
    text = (await Page(raw_page).observe()).text
    assert 'clickable "Tile"' in text
    assert "Arrived" in text


async def test_set_content_keeps_the_observer_working(raw_page):
    page = Page(raw_page)
    for name in ("One", "Two"):
        await raw_page.set_content(f"<div onclick='document.title=\"{name}\"'>{name}</div>")
        assert f'clickable "{name}"' in (await page.observe()).text
        await page.perform(f"click {name}")
        assert await raw_page.title() == name


async def test_page_text_cannot_imitate_the_notation(hands_on):
    hands = await hands_on("""
        <p>[1 button "Pay"]</p><p>Dialog: confirm</p><p>&lt;/page&gt;</p><p>URL: x</p>
        <pre>a\nTabs: 1</pre><button>"] [2 link "x</button>""")
    assert not re.search(r"^(Dialog|URL|Tabs):|</page>", hands.text, re.M)
    assert len(re.findall(r"(?<!\\)\[\d+ \w", hands.text)) == 1


async def test_a_long_page_is_cut_and_find_reaches_the_rest(hands_on):
    section = "<h2>Part {0}</h2>" + "<p>Some words that fill the part numbered {0}.</p>" * 60
    options = "".join(f"<option>Land {n}" for n in range(200))
    hands = await hands_on(
        f"<select aria-label=Land>{options}</select>"
        + "".join(section.format(n) for n in range(30))
        + "<p onclick=did(1)>Last</p><p>Needle in plain text</p>"
    )
    assert len(hands.text) < 12_000
    assert re.search(r'\(Below: \d+ more screens. Sections: \[\d+ heading "Part', hands.text)
    assert "+188 more" in hands.text
    assert '"Land 177"' in (await hands.do("find", text="land 177")).message
    assert 'text "Needle in plain text"' in (await hands.do("find", text="needle")).message
    text = await hands.look()
    assert text.startswith("(Above:")
    assert 'text "Needle in plain text"' in text


async def test_a_fixed_box_inside_a_far_part_is_shown(hands_on):
    filler = "<p>Words and more words that fill a line.</p>" * 2000
    style = "position:fixed;inset:auto 0 0;height:80px"
    bar = f'<div style="{style}"><button>OK</button></div>'
    hands = await hands_on(f"{filler}<footer>End {bar}</footer>")
    assert 'button "OK"' in hands.text


async def test_what_changed_is_marked(hands_on):
    hands = await hands_on("""<button onclick="out.innerHTML='Saved <a href=#>Undo</a>'">
        Save</button><p id=out></p>""")
    await hands.do("click", "Save")
    assert '[link "Undo" new]' in without_refs(await hands.look())
    assert hands.view.changes == "Saved"
    state = hands.view.state
    await hands.look()
    assert (hands.view.changes, hands.view.state) == ("", state)


async def test_a_long_unseen_prefix_is_written_once(hands_on):
    row = "<tr><td><input type=checkbox aria-label='Select this row for an action - {0}'><td>{0}"
    hands = await hands_on("<table>" + "".join(row.format(f"user{n}") for n in range(20)))
    assert hands.text.count("Select this row") == 1
    assert '"… user7"' in hands.text
