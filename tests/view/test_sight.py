"""The view holds what a person can see, and nothing else."""

import re

HIDDEN = {
    "opacity of a parent": '<div style="opacity:.01"><p>X</p></div>',
    "opacities multiplied": '<div style="opacity:.2"><p style="opacity:.2">X</p></div>',
    "filter": '<p style="filter:opacity(0)">X</p>',
    "blur": '<p style="filter:blur(20px)">X</p>',
    "transparent": '<p style="color:transparent">X</p>',
    "fill colour": '<p style="-webkit-text-fill-color:#fff">X</p>',
    "nearly white": '<p style="color:#fdfdfd">X</p>',
    "modern colour": '<p style="color:oklch(1 0 0)">X</p>',
    "parent's colour": '<div style="background:#123"><p><b style="color:#123">X</b></p></div>',
    "flat gradient": '<p style="background:linear-gradient(red,red);color:red">X</p>',
    "tiny": '<p style="font-size:1px">X</p>',
    "scaled": '<p style="transform:scale(0)">X</p>',
    "scaled small": '<p style="scale:.05">X</p>',
    "squashed": '<p style="transform:scaleX(0)">X</p>',
    "translated": '<p style="transform:translateX(-5000px)">X</p>',
    "indented": '<p style="text-indent:-9999px">X</p>',
    "above": '<p style="position:absolute;top:-500px">X</p>',
    "far right": '<p style="position:absolute;left:9999px">X</p>',
    "fixed outside": '<p style="position:fixed;top:200vh">X</p>',
    "clip": '<p style="position:absolute;clip:rect(0,0,0,0)">X</p>',
    "clip inset": '<p style="clip-path:inset(100%)">X</p>',
    "clip circle": '<p style="clip-path:circle(0)">X</p>',
    "clip polygon": '<p style="clip-path:polygon(0 0,0 0,0 0)">X</p>',
    "no height": '<div style="height:0;overflow:hidden"><p>X</p></div>',
    "no height, scrolling": '<div style="height:0;overflow:auto"><p>X</p></div>',
    "one pixel": '<p style="width:1px;height:1px;overflow:hidden">X</p>',
    "under the fold of a box": '<div style="height:20px;overflow:hidden">ok<br><br>X</div>',
    "end of a cut text": '<pre style="height:14px;overflow:hidden">ok\n\n\nX</pre>',
    "past the right edge": '<p style="width:40px;overflow:hidden;white-space:pre">ok'
    + " " * 40
    + "X</p>",
    "contain": '<div style="contain:strict;height:0">X</div>',
    "content-visibility": '<div style="content-visibility:hidden;height:30px">X</div>',
    "mask": '<p style="mask-image:linear-gradient(transparent,transparent)">X</p>',
    "turned away": '<p style="transform:rotateY(180deg);backface-visibility:hidden">X</p>',
    "painted over": '<div style="position:relative">X'
    '<div style="position:absolute;inset:0;background:#fff"></div></div>',
    "behind": '<div style="position:relative;background:#fff">'
    '<span style="position:relative;z-index:-1">X</span></div>',
    "closed details": "<details><summary>More</summary>X<p>X</p></details>",
    "closed dialog": "<dialog>X</dialog>",
    "fallback": "<canvas>X</canvas><video>X</video>",
    "svg": '<svg height="30"><text y="20" fill="none">X</text><desc>X</desc></svg>',
    "svg white": '<svg height="30"><text y="20" fill="#fff">X</text></svg>',
    "in a button": '<button>Go<span style="font-size:0">X</span></button>',
    "in a label": '<label>Name<span style="display:none">X</span><input></label>',
    "invisible button": '<button style="opacity:0">X</button>',
    "invisible link": '<a href="#" style="color:#fff">X</a>',
    "white field": '<input aria-label="Note" style="color:#fff" value="X">',
    "hidden option": "<select><option>A<option hidden>X</select>",
    "long name": f'<button aria-label="X {"and so on " * 12}">Send</button>',
    "hidden frame": '<iframe style="opacity:0" srcdoc="X"></iframe>',
    "white in a frame": '<iframe srcdoc="<body style=color:#fff>X"></iframe>',
    "tinted": '<p style="filter:invert(1)">X</p>',
    "tinted with its ground": '<p style="filter:contrast(0);background:#fff">X</p>',
    "blended": '<div style="background:#fff"><p style="mix-blend-mode:screen">X</p></div>',
    "white stencil": '<p style="background:#fff;background-clip:text;color:transparent">X</p>',
    "clip path": "<p style=\"clip-path:path('M0 0Z')\">X</p>",
    "clip in svg": '<svg height="0"><clipPath id="c"><rect/></clipPath></svg>'
    '<p style="clip-path:url(#c)">X</p>',
    "clip calc": '<p style="clip-path:inset(calc(100% - 1px) 0 0)">X</p>',
    "mask of no size": '<p style="mask:linear-gradient(red,red) 0 0/0 0 no-repeat">X</p>',
    "outside its svg": '<svg height="20"><text y="150">X</text></svg>',
    "hidden group": '<select><option>A<optgroup style="display:none"><option>X</select>',
    "clear list": '<select style="opacity:0"><option>X</select>',
    "white button": '<button style="color:#fff;background:#fff;border:0">X</button>'
    '<input type="submit" value="X" style="color:#fff;background:#fff;border:0">',
    "buried": '<div style="position:relative"><a href="#">X</a><iframe srcdoc="X"></iframe>'
    '<div style="position:absolute;inset:0;background:#fff"></div></div>',
    "frame that does not scroll": '<iframe scrolling="no" height="20" srcdoc="<br><br>X"></iframe>',
    "generated": "<style>.h::before{content:'X';opacity:0}.h::after{content:'X';color:#fff}"
    '</style><p class="h">ok</p>',
    "name of nothing": '<div title="X" style="height:20px"></div>',
    "described": '<input aria-invalid="true" aria-describedby="d"><p id="d" hidden>X</p>',
}
VISIBLE = {
    "white on dark": '<div style="background:#000"><p style="color:#fff">X</p></div>',
    "white on a sibling": '<div style="position:relative"><div style="position:absolute;inset:0;'
    'background:#004"></div><p style="position:relative;color:#fff">X</p></div>',
    "white on a gradient": '<p style="color:#fff;background:linear-gradient(red,blue)">X</p>',
    "white on a pseudo": "<style>.p::before{content:'';position:absolute;inset:0;z-index:-1;"
    'background:#000}</style><p class="p" style="position:relative;color:#fff">X</p>',
    "gradient letters": '<p style="color:transparent;background:linear-gradient(red,blue);'
    'background-clip:text">X</p>',
    "shadow": '<p style="color:#fff;text-shadow:0 0 2px #000">X</p>',
    "grey": '<p style="color:#bbb">X</p>',
    "escapes a clip": '<div style="position:relative;height:30px"><div style="overflow:hidden;'
    'height:0"><span style="position:absolute">X</span></div></div>',
    "overflows": '<div style="height:0;margin-bottom:30px">X</div>',
    "scrolled to": '<div style="height:20px;overflow:auto"><br><br><br>X</div>',
    "aria-hidden": '<p aria-hidden="true">X</p>',
    "tight line": '<p style="line-height:.8;overflow:hidden">X</p>',
    "svg text": '<svg height="30"><text y="20">X</text></svg>',
    "white on an svg shape": '<svg height="30"><rect width="300" height="30"/>'
    '<text y="20" fill="#fff">X</text></svg>',
    "tinted": '<p style="color:#fff;filter:invert(1)">X</p>',
    "blended": '<p style="color:#fff;mix-blend-mode:difference">X</p>',
    "generated": "<style>.g::before{content:'X'}</style><p class=\"g\"></p>",
    "generated from an attribute": "<style>.a::after{content:attr(data-a)}</style>"
    '<p class="a" data-a="X">Price</p>',
    "icon": '<div title="X" style="width:16px;height:16px;background:red"></div>',
    "lazy section": '<div style="content-visibility:auto"><p>X</p></div>',
}


def page_of(cases):
    return "".join(
        f"<div>{re.sub(r'(?<![a-z])X', f'MARK{i}Z', html)}</div>"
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
