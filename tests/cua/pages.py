"""Pages whose controls are where a script expects them."""


def at(x, y, width=200, height=40):
    """A style that puts an element's middle at this point."""
    place = f"left:{x - width // 2}px;top:{y - height // 2}px;width:{width}px;height:{height}px"
    return f'style="position:absolute;box-sizing:border-box;margin:0;{place}"'


FORM = f"""<title>Order</title><form action=/done>
<input name=who aria-label=Name {at(200, 100)}>
<select name=land aria-label=Country {at(200, 200)}>
  <option>Denmark<option>Norway<option>Sweden</select>
<button {at(200, 300)}>Send</button></form>"""

# Writes each event into `log`, as in "click 10,20 b0 d1 shift".
EVENTS = """<body style="margin:0;width:4000px;height:4000px"><script>
log = [];
const held = e => ["ctrl", "shift", "alt", "meta"].filter(key => e[key + "Key"]);
for (const type of ["click", "auxclick", "dblclick", "mousedown", "mouseup", "mousemove"])
  addEventListener(type, e => log.push(
    [type, `${e.clientX},${e.clientY}`, "b" + e.button, "d" + e.detail, ...held(e)].join(" ")));
for (const type of ["keydown", "keyup"])
  addEventListener(type, e => log.push([type, e.key, ...held(e)].join(" ")));
addEventListener("contextmenu", e => e.preventDefault());
</script>"""
