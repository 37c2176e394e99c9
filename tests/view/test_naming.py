"""Controls are offered, named and ordered as a person sees them, whatever the markup."""

import re


def names(hands):
    return [element.name for element in hands.view.elements]


async def test_a_bare_field_is_called_by_the_text_next_to_it_on_screen(hands_on):
    floating = "<div style='position:relative;margin:20px'><input>{}</div>"
    label = "<span style='position:absolute;left:4px;top:2px'>{}</span>"
    hands = await hands_on(f"""
        {floating.format(label.format("Street"))}{floating.format(label.format("City"))}
        <div style="display:grid;grid:auto/200px 200px"><b>From</b><b>To</b><input><input></div>
        <p><input type=radio id=s hidden><label for=s title="4 stars">★</label></p>
        <div><span style="cursor:grab">⠿</span> Wash</div>
        <p><input aria-label=Tags style="width:2px;border:0;padding:0"></p>
        <div style="position:relative;height:30px">_ _ _ _
          <input aria-label=Code maxlength=4 style="position:absolute;inset:0;opacity:0"></div>""")
    assert names(hands) == ["Street", "City", "From", "To", "4 stars", "Wash", "Tags", "Code"]


async def test_a_drawn_dropdown_is_called_by_its_label_and_its_value(hands_on):
    hands = await hands_on("""
        <p><span id=l>Team</span><button aria-haspopup=listbox aria-labelledby=l>Sales</button></p>
        <div>Country</div><div style="cursor:pointer">Select…</div>
        <button aria-label=Close>x</button>""")
    assert names(hands) == ["Team: Sales", "Country: Select…", "Close"]


async def test_a_scrolling_box_borrows_a_name(hands_on):
    box = "<div style='height:40px;overflow:auto'><ul {} style='height:200px'></ul></div>"
    hands = await hands_on(f"""{box.format("aria-label=Orders")}<h2>Terms</h2>{box.format("")}
        <section aria-label=Inbox>{box.format("")}</section>""")
    assert names(hands) == ["Orders", "Terms", "Inbox"]


async def test_words_are_joined_and_parted_as_on_screen(hands_on):
    letters = "".join(f"<b style='display:inline-block'>{letter}</b>" for letter in "Save")
    hands = await hands_on(f"""<p><b style="margin-right:9px">Ada</b><b>Pell</b></p>
        <button>{letters}</button><button><b style="padding-right:6px">Add</b>item</button>""")
    assert "Ada Pell" in hands.text
    assert names(hands) == ["Save", "Add item"]


async def test_recycled_rows_come_in_the_order_on_screen(hands_on):
    rows = "".join(f"<p style='position:absolute;top:{n * 30}px'>Row {n}</p>" for n in (2, 0, 1))
    hands = await hands_on(f"<div style='position:relative;height:60px;overflow:auto'>{rows}</div>")
    assert re.findall(r"Row (\d)", hands.text) == ["0", "1", "2"]


async def test_inert_controls_are_only_text(hands_on):
    hands = await hands_on("<main inert><button>Old</button></main><button>New</button>")
    assert names(hands) == ["New"]
    assert "Old" in hands.text


async def test_hover_menus_are_known_from_any_rule(hands_on):
    hands = await hands_on("""<style>.m { display: none } .t:hover + .m { display: block }
        .u { height: 0; overflow: hidden } .n { &:hover .u { height: auto } }</style>
        <div class=t>Share</div><div class=m>Mail</div>
        <div class=n>Help<div class=u><a href=#>Manual</a></div></div>""")
    assert names(hands) == ["Share", "Help"]
    await hands.do("hover", "Share")
    await hands.do("hover", "Help")  # which moves up as the first menu closes
    assert "Manual" in await hands.look()


async def test_fields_named_like_the_dom_do_not_break_their_form(hands_on):
    properties = "firstChild nextSibling parentNode localName matches getAttribute contains id"
    fields = "".join(f"<input type=hidden name={name}>" for name in properties.split())
    hands = await hands_on(f"""<form onsubmit="did(this[0].value); return false">
        Name <input name=children>{fields}<button>Send</button></form>""")
    await hands.do("type", "Name", text="Bo")
    await hands.do("click", "Send")
    assert await hands.log() == ["Bo"]


async def test_embedded_and_editable_frames(hands_on, web):
    inner = web.add("/inner", "<button>Inside</button>")
    hands = await hands_on(f"""<embed src="{inner}">
        <iframe title=Story srcdoc="<body contenteditable>Once"></iframe>""")
    assert names(hands) == ["Inside", "Story"]


async def test_options_with_a_long_shared_start_stay_apart(hands_on):
    start = "Authentication and Authorization of the members of the northern branch | user | Can"
    options = "".join(f"<option>{start} {verb} it" for verb in ("add", "change"))
    hands = await hands_on(f"<select aria-label=A onchange=did(this.selectedIndex)>{options}")
    assert 'Can add it","…change it")' in hands.text
    await hands.do("select", "A", options=["…change it"])
    assert await hands.log() == [1]
