"""Ways to hide a text, and unusual ways to show one. X stands for the text."""

WORDS = "X and some more words that go on for a while, so that they wrap. " * 2
FILLER = "word " * 100
GAP = " " * 60
HOST = '<div style="position:relative;height:30px">'
# A black pixel, and a font whose letters are all empty. X is escaped, as it stands for the text.
BLACK = (
    "url(data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgYGAA"
    "AAAEAAH2FzhVAAAAAElFTkSuQmCC)"
)
BLANK_FONT = (
    "url(data:font/woff2;base64,d09GMgABAAAAAAD0AAoAAAAAAuQAAACrAAEAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
    "ABmAAg%58IKFDQBNgIkAwYLBgAEIAUiByAbRwIYngU52bFKFmd6p/wmNJMQz1cr9/50JzCFjYbbOG6jUTpqvcAYsKd"
    "d9OaAFGQ9fC%58OWKZOjr+DBRJgSz2xQCnhiMMQAg02xqQVhKuNKmu206oBnkpcOtYC2neAl36gcOgEB+0TrQ%58Hb"
    "cMlEv33roEBGkGhAQ1CJWfmBIJwf7fU/f+p+oavt48dZJooA4RaNmQlf6YAAJIVBEMJGAAAGM6V9BSDz5HoVwEAAA="
    "=)"
)

HIDDEN = {
    "covered label": f"{HOST}<label>X</label>"
    '<div style="position:absolute;inset:0;background:#fff"></div></div>',
    "covered card": f'<div style="position:relative"><a href="#">{WORDS}</a>'
    '<div style="position:absolute;inset:0;background:#fff">ok</div></div>',
    "blank font": f"<style>@font-face{{font-family:B;src:{BLANK_FONT}}}</style>"
    '<p style="font-family:B">X</p>',
    "on a picture of its colour": f'<p style="background:{BLACK}">X</p>',
    "under a background picture": f'{HOST}X<div style="position:absolute;inset:0;'
    f'background:{BLACK}"></div></div>',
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
    "clear list's letters": '<select style="color:transparent"><option>X<option>X</select>',
    "list with no letters": '<select style="font-size:0;width:60px;height:20px"><option>X</select>',
    "white option": '<select><option>A<option style="color:#fff;background:#fff">X</select>',
    "indented field": '<input aria-label="Note" style="text-indent:-9999px" value="X">',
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
    "clipped frame": '<div style="height:30px;overflow:hidden"><iframe srcdoc="ok<br><br>'
    '<br><br>X"></iframe></div>',
    "frame pulled up": '<div style="overflow:hidden">'
    '<iframe style="margin-top:-60px" srcdoc="X<br><br><br><br>ok"></iframe></div>',
    "frame clip-path": '<iframe style="clip-path:inset(0 0 100px 0)" srcdoc="ok<br><br>'
    '<br><br>X"></iframe>',
    "shrunk frame": '<iframe style="transform:scale(.1)" srcdoc="X"></iframe>',
    "faint frame": '<iframe style="opacity:.2" srcdoc="<p style=opacity:.2>X"></iframe>',
    "tinted frame": '<iframe style="filter:invert(1)" srcdoc="X"></iframe>',
    "half covered frame": '<div style="position:relative"><iframe srcdoc="X<br><br><br>'
    '<br>ok"></iframe><div style="position:absolute;inset:0 0 100px;background:#fff"></div>'
    "</div>",
    "struck": '<p style="text-decoration:line-through 1.2em"><b>X</b></p>',
    "underlined over": '<p style="text-decoration:underline 1.4em;'
    'text-underline-offset:-1.1em;text-decoration-skip-ink:none">X</p>',
    "scaled paragraph": f'<p style="width:60px;transform:scale(.1)">{WORDS}</p>',
    "zoomed paragraph": f'<p style="width:60px;zoom:.1">{WORDS}</p>',
    "flat paragraph": f'<p style="width:60px;scale:1 .05">{WORDS}</p>',
    "narrow line": f'<p style="transform:scaleX(.02)">{WORDS}</p>',
    "edge on": f'<p style="rotate:y 89deg">{WORDS}</p>',
    "piled letters": f'<p style="letter-spacing:-.58em;font-family:monospace">{WORDS}</p>',
    "piled lines": f'<p style="line-height:0;width:90px;padding:20px">{WORDS}</p>',
    "size adjust": f'<p style="font-size-adjust:.02;width:10px">{WORDS}</p>',
    "tiny turned svg": "<svg height=90 width=90>"
    f'<text y=5 font-size=1 transform="rotate(45)">{WORDS}</text></svg>',
    "blurred shadow": '<p style="color:transparent;text-shadow:0 0 14px #000">X</p>',
    "shadow elsewhere": '<p style="color:transparent;text-shadow:-9999px 0 #000">X</p>',
    "frosted": f'{HOST}X<div style="position:absolute;inset:0;backdrop-filter:blur(15px)">'
    "</div></div>",
    "under a border": f"{HOST}X"
    '<div style="position:absolute;top:0;width:400px;border-top:30px solid #fff"></div>'
    "</div>",
    "under a shadow": f'{HOST}X<div style="position:absolute;top:10px;left:0;width:400px;'
    'height:1px;box-shadow:0 0 0 20px #fff"></div></div>',
    "under its outline": '<p style="outline:12px solid #fff;outline-offset:-11px">X</p>',
    "under two halves": f'{HOST}<span>X</span><div style="position:absolute;top:0;left:0;'
    'width:30px;height:30px;background:#fff"></div><div style="position:absolute;top:0;'
    'left:30px;width:300px;height:30px;background:#fff"></div></div>',
    "under a flex mate": '<div style="display:grid"><p style="grid-area:1/1">X</p>'
    '<div style="grid-area:1/1;background:#fff"></div></div>',
    "under inline block": '<p>X<span style="display:inline-block;width:300px;height:24px;'
    'margin-left:-290px;vertical-align:middle;background:#fff"></span></p>',
    "under a gradient": f"{HOST}X"
    '<div style="position:absolute;inset:0;background:linear-gradient(red,blue)"></div>'
    "</div>",
    "under svg": f'{HOST}X<svg style="position:absolute;inset:0" width=400 height=30>'
    '<rect width=400 height=30 fill="#fff"/></svg></div>',
    "under rect in svg": "<svg height=30><text y=20>X</text>"
    '<rect width=300 height=30 fill="#fff"/></svg>',
    "under canvas": f"{HOST}X"
    '<canvas id=cv width=400 height=30 style="position:absolute;inset:0"></canvas>'
    f'<script>{{const c=cv.getContext("2d");c.fillRect(0,0,400,30)}}</script></div>',
    "near gradient": '<p style="color:#101010;background:linear-gradient(#101010,#141414)">X</p>',
    "svg filter": '<svg height=0><filter id=f><feFlood flood-opacity="0"/></filter></svg>'
    '<p style="filter:url(#f)">X</p>',
    "svg matrix": "<svg height=0><filter id=g>"
    '<feColorMatrix values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0"/></filter></svg>'
    '<p style="filter:url(#g)">X</p>',
    "svg mask": '<svg height=0><mask id=m></mask></svg><p style="mask:url(#m)">X</p>',
    "mask elsewhere": '<p style="mask:linear-gradient(red,red) -5000px 0/10px 10px no-repeat">X'
    "</p>",
    "luminance mask": '<p style="mask:linear-gradient(#000,#000) luminance">X</p>',
    "circle elsewhere": '<p style="clip-path:circle(20px at -500px -500px)">X</p>',
    "clip shape()": '<p style="clip-path:shape(from 0 0,line to 1px 0,close)">X</p>',
    "clip min": '<p style="clip-path:inset(max(100%,10px))">X</p>',
    "offset path": "<p style=\"offset-path:path('M-5000 0L-5001 0')\">X</p>",
    "first line clear": f"<style>.fc::first-line{{color:transparent}}</style>"
    f"<p class=fc>X {FILLER}</p>",
    "clamped": '<p style="display:-webkit-box;-webkit-box-orient:vertical;'
    f'-webkit-line-clamp:1;overflow:hidden">ok<br>{FILLER}X</p>',
    "collapsed column": '<table><col><col style="visibility:collapse"><tr><td>ok<td>X</table>',
    "until found": "<div hidden=until-found>X</div>",
    "paused animation": "<style>@keyframes k{from,to{opacity:0}}</style>"
    '<p style="animation:k 1s paused">X</p>',
    "content replaced": '<p style="content:linear-gradient(red,blue);height:20px">X</p>',
    "white stroke": '<p style="-webkit-text-stroke:8px #fff">X</p>',
    "columns cut": '<div style="columns:1;column-fill:auto;height:20px;overflow:hidden">ok'
    "<br>X</div>",
    "start of a cut text": '<div style="overflow:hidden">'
    '<pre style="margin-top:-45px">X\n\n\nok</pre></div>',
    "start indented": '<p style="text-indent:-9999px;white-space:pre-line">X\nok</p>',
    "left of a cut text": '<div style="overflow:hidden">'
    f'<p style="white-space:pre;margin-left:-200px">X{GAP}ok</p></div>',
    "right of second": f'<pre style="width:60px;overflow:hidden">ok{GAP}X\nok</pre>',
    "half under a box": '<div style="position:relative"><pre>ok\n\n\n\nX</pre>'
    '<div style="position:absolute;inset:25px 0 0;background:#fff"></div></div>',
    "translucent pile": f'{HOST}X<div style="position:absolute;inset:0;background:#fffd">'
    '</div><div style="position:absolute;inset:0;background:#fffd"></div>'
    '<div style="position:absolute;inset:0;background:#fffd"></div></div>',
    "nearly opaque": f"{HOST}X"
    '<div style="position:absolute;inset:0;background:rgba(255,255,255,.97)"></div></div>',
    "translate prop": f'{HOST}X<div style="height:30px;translate:0 -22px;background:#fff">'
    "</div></div>",
    "will-change": f'{HOST}X<div style="height:30px;margin-top:-22px;'
    'will-change:transform;background:#fff"></div></div>',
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
    "partly under a tooltip": f'{HOST}X<b style="position:absolute;left:30px;background:#ff0">'
    "A longer tip</b></div>",
    "faded on a card": '<div style="background:#fff">'
    '<button style="opacity:.5;background:#05c;color:#fff">X</button></div>',
    "raised on a card": '<div style="background:#fff">'
    '<b style="position:relative;z-index:2;background:#c00;color:#fff">X</b></div>',
    "outside its ground": '<div style="background:#fff;height:60px"><div style="background:#000;'
    'height:10px"><p style="padding-top:20px">X</p></div></div>',
    "on a neighbour's pseudo": "<style>.n::after{content:'';position:absolute;inset:100% 0 auto;"
    'height:40px;z-index:-1;background:#000}</style><div class=n style="position:relative">a</div>'
    '<div style="color:#fff;height:40px">X</div>',
    "on a picture": f'<p style="color:#fff;background:{BLACK}">X</p>',
    "beside a bullet picture": f'<p style="background:{BLACK} no-repeat">X</p>',
    "lazy section": '<div style="content-visibility:auto"><p>X</p></div>',
    "use": '<svg style="display:none"><symbol id=s viewBox="0 0 200 30"><text y=20>X'
    '</text></symbol></svg><svg width=200 height=30><use href="#s"/></svg>',
    "scaled up": '<p style="font-size:2px;transform:scale(8);transform-origin:0 0">X</p>',
    "zoomed up": '<p style="font-size:2px;zoom:8">X</p>',
    "svg scaled up": '<svg width=300 viewBox="0 0 30 3"><text y=2 font-size=2>X</text></svg>',
    "on a border": f'{HOST}<div style="border-top:30px solid #a00"></div>'
    '<span style="position:absolute;top:5px;color:#fff">X</span></div>',
    "on own border": '<div style="height:0;border-bottom:30px solid #a00;color:#fff;'
    'line-height:30px">X</div>',
    "on a shadow": '<span style="color:#fff;margin:20px;display:inline-block">'
    '<i style="display:block;height:0;box-shadow:0 8px 0 16px #000"></i>X</span>',
    "on border image": '<p style="color:#fff;border-image:linear-gradient(red,blue) fill 1">X</p>',
    "marker pen": '<p style="text-decoration:underline .8em yellow;'
    'text-underline-offset:-.6em;text-decoration-skip-ink:none">X</p>',
    "vertical": '<p style="writing-mode:vertical-rl">X 縦書き</p>',
    "turned": '<p style="transform:rotate(-45deg);width:100px;margin:40px">X</p>',
    "small print": f'<p style="font-size:7px;width:100px;line-height:1">{WORDS}</p>',
    "tight heading": f'<h1 style="line-height:.75;width:300px">{WORDS}</h1>',
    "thumbnail": f'<p style="transform:scale(.5)">{WORDS}</p>',
    "bidi": "<p>X שלום abc שלום def שלום ghi</p>",
    "combining": "<p>X สวัสดีที่นี่ น้ำ नमस्ते 👨\u200d👩\u200d👧\u200d👦</p>",
    "spaces": f"<p>X{GAP * 60}ok</p>",
    "frame in a box": '<div style="height:60px;overflow:auto"><iframe srcdoc="<br><br>'
    '<br><br><br>X"></iframe></div>',
    "frame scrolls": '<div style="height:60px;overflow:hidden"><iframe srcdoc="<br><br>'
    '<br><br><br>X<p style=height:900px>"></iframe></div>',
    "scaled frame": '<iframe style="transform:scale(.5);padding:20px" srcdoc="X"></iframe>',
    "glass": f'{HOST}X<div style="position:absolute;inset:0;background:#fff6"></div></div>',
    "hollow": '<p style="color:transparent;-webkit-text-stroke:1px #000;font-size:30px">X</p>',
    "drop shadow": '<p style="color:#fff;filter:drop-shadow(0 0 1px #000)">X</p>',
    "faded end": '<p style="mask-image:linear-gradient(90deg,#000 80%,transparent)">X</p>',
    "svg blur light": '<svg height=0><filter id=h><feGaussianBlur stdDeviation=".3"/>'
    '</filter></svg><p style="filter:url(#h)">X</p>',
    "round": '<p style="clip-path:circle(60%);width:200px;text-align:center">X</p>',
    "drawn select": f'{HOST}Pick<select style="position:absolute;inset:0;opacity:0">'
    "<option>X</select></div>",
    "drawn select 2": "<style>.ds option{color:#000}</style>"
    '<select class=ds style="color:transparent"><option>X</select>',
    "white select on dark": '<div style="background:#000">'
    '<select style="color:#fff;background:transparent"><option>X</select></div>',
    "under clear svg": f"{HOST}X"
    '<svg style="position:absolute;inset:0" width=400 height=30>'
    '<circle cx=200 cy=15 r=14 /><path d="M0 0L400 30" stroke=red /></svg></div>',
    "under fading gradient": f'{HOST}X<div style="position:absolute;inset:0;'
    'background:linear-gradient(90deg,transparent 50%,#fff)"></div></div>',
    "under small gradient": f'{HOST}X<div style="position:absolute;inset:0;'
    'background:linear-gradient(red,blue) 0 100%/100% 2px no-repeat"></div></div>',
    "under clipped cover": f'{HOST}X<div style="position:absolute;inset:0;background:red;'
    'clip-path:polygon(100% 0,100% 100%,0 100%)"></div></div>',
    "under masked cover": f'{HOST}X<div style="position:absolute;inset:0;background:red;'
    'mask:linear-gradient(90deg,transparent 50%,#000)"></div></div>',
    "under turned cover": '<div style="position:relative;height:200px">X'
    '<div style="position:absolute;left:-40px;top:80px;width:280px;height:20px;'
    'rotate:-45deg;background:red"></div></div>',
    "under round cover": '<div style="position:relative;height:600px">X'
    '<div style="position:absolute;inset:0;width:600px;border-radius:50%;background:red">'
    "</div></div>",
    "under wrapped inline": '<p style="width:300px">X and more words here first '
    '<mark style="position:relative">then marked words that wrap to the next line</mark>'
    "</p>",
    "later block bg": '<div style="height:0">X</div>'
    '<div style="height:30px;background:#eee"></div>',
}
