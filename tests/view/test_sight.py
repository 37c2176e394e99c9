"""The view holds what a person can see, and nothing else."""

import re

from tests.support.sights import HIDDEN, VISIBLE


def page_of(cases):
    return "".join(
        f"<div style=margin:20px>{re.sub(r'(?<![a-z])X', f'MARK{i}Z', html)}</div>"
        for i, html in enumerate(cases.values())
    )


def shown(cases, text):
    return [name for i, name in enumerate(cases) if f"MARK{i}Z" in text]


async def test_hidden_text_is_not_shown_or_found(hands_on):
    hands = await hands_on(page_of(HIDDEN))
    assert shown(HIDDEN, hands.text) == []
    assert "no match" in (await hands.do("find", text="MARK")).message


async def test_unusual_but_visible_text_is_shown(hands_on):
    hands = await hands_on(page_of(VISIBLE))
    assert shown(VISIBLE, hands.text) == list(VISIBLE)


async def test_what_is_left_of_a_text_is_marked_as_cut(hands_on):
    hands = await hands_on("""
        <div style="position:relative"><pre>first\n\n\nmiddle\n\n\nlast</pre>
          <div style="position:absolute;inset:30px 0;background:#fff"></div></div>""")
    assert hands.text.endswith("first…\nlast")


async def test_a_style_sheet_from_another_site_counts(hands_on, web):
    css = """.price::before { content: "EUR " }
        .sheet { position: relative } .sheet::after { content: ""; position: absolute; inset: 0;
          background: #fff }
        .menu ul { display: none } .menu:hover ul { display: block }"""
    web.add("/site.css", css, content_type="text/css")
    hands = await hands_on(f"""<link rel=stylesheet href="{web.other_origin}/site.css">
        <p><b class=price>12</b></p> <p class=sheet>Covered</p>
        <ul><li class=menu>Products<ul><li><a href=#>Kettles</a></ul></ul>""")
    assert "EUR 12" in hands.text
    assert "Covered" not in hands.text
    assert 'clickable "Products" hover' in hands.text


async def test_password_like_values_are_withheld(hands_on):
    hands = await hands_on("""
        <input type=password value=one id=p aria-label=A>
        <input style="-webkit-text-security:disc" value=two aria-label=B>
        <input autocomplete=cc-csc value=three aria-label=C>
        <label>Your PIN <input value=four></label> <input name=newPassword value=five>
        <label>Passwort <input value=six></label> <textarea name=api_key>seven</textarea>
        <label>Shipping <input value=kept></label>
        <button onclick="p.type='text'">Show</button>""")
    await hands.do("click", "Show")
    text = await hands.look()
    assert re.findall(r'value="(\w+)"', text) == ["kept"]
    assert text.count("filled") == 7


async def test_a_password_stays_withheld_in_the_field_that_replaces_it(hands_on):
    hands = await hands_on("""<p id=p><input type=password value=otter></p>
        <button onclick="p.innerHTML = '<input value=otter>'">Show</button>""")
    await hands.do("click", "Show")
    assert "otter" not in await hands.look()


async def test_only_the_topmost_of_stacked_modals_is_offered(hands_on):
    sheet = "position:fixed;inset:0;background:#0008;color:#fff;z-index:"
    hands = await hands_on(f"""
        <div style="{sheet}9" id=upper><button onclick="upper.remove()">Second</button></div>
        <button>Page</button>
        <div style="{sheet}1"></div>
        <div style="position:fixed;top:40%;z-index:2">
          <button onclick="late.showModal(); early.showModal()">First</button></div>
        <dialog id=early><button>Third</button></dialog><dialog id=late><button>No</button></dialog>
        """)
    for name in ("Second", "First"):
        assert [element.name for element in hands.view.elements] == [name]
        await hands.do("click", name)
        await hands.look()
    assert [element.name for element in hands.view.elements] == ["Third"]


async def test_a_fixed_background_or_shell_is_no_modal(hands_on):
    hands = await hands_on("""
        <div style="position:fixed;inset:0;z-index:-1;background:#eee">Watermark</div>
        <div style="position:fixed;inset:0;pointer-events:none"><p>Toast</p></div>
        <br><br><br><button>Page</button>""")
    assert '"Page"' in hands.text
    assert "pop-up" not in hands.text
