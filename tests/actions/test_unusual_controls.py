"""Actions on controls that pages draw and drive themselves."""

import re


async def test_select_in_a_virtual_list_and_among_suggestions(hands_on):
    hands = await hands_on("""<input aria-label=Fruit id=fruit list=l>
        <datalist id=l><option>Pear</datalist>
        <div role=combobox aria-label=Port onclick="list.hidden = false; draw()">Choose</div>
        <div id=list hidden style="height:90px;overflow:auto" onscroll="draw()">
        <div id=rows style="height:600px;position:relative" onclick="did(event.target.innerText)">
        </div></div><script>draw = () => rows.innerHTML = [0, 1, 2, 3]
          .map((i) => i + Math.floor(list.scrollTop / 30))
          .map((n) => `<div role=option style="position:absolute;top:${n * 30}px">P${n}</div>`)
          .join("")</script>""")
    assert 'options=("Pear")' in hands.text
    await hands.do("select", "Port", options=["P12"])
    await hands.do("select", "Fruit", options=["Pear"])
    assert await hands.page.evaluate("[log, fruit.value]") == [["P12"], "Pear"]


async def test_upload_to_a_drop_zone_and_under_a_clear_input(hands_on, tmp_path):
    (file := tmp_path / "a.txt").write_text("a")
    hands = await hands_on(
        """<p ondragover="return false" ondrop="did(event.dataTransfer.files[0].name)">Drop</p>
        <p style="position:relative"><button>Browse</button><input type=file
          style="position:absolute;inset:0;opacity:0" onchange="did(this.files[0].size)"></p>""",
        files=[file],
    )
    await hands.do("upload", "Drop", files=["a.txt"])
    await hands.do("upload", "Browse", files=["a.txt"])
    assert await hands.log() == ["a.txt", 1]


async def test_scrolling_sideways_and_by_the_wheel_alone(hands_on):
    hands = await hands_on("""<div aria-label=Days style="width:200px;overflow:auto" onscroll=0>
        <p style="width:900px">Days</p></div>
        <div aria-label=Rows style="height:100px;overflow:hidden"
          onwheel="did(event.deltaY > 0)">Row</div>""")
    await hands.do("scroll", "Days", direction="down")
    assert re.search(r'"Days" at="\d+%"', await hands.look())
    await hands.do("scroll", "Rows", direction="down")
    assert await hands.log() == [True]


async def test_clicks_on_areas_rings_and_icons(hands_on):
    hands = await hands_on("""<img usemap=#m width=200 height=100
          src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
        <map name=m><area shape=circle coords=170,30,20 alt=East href=# onclick=did(1)></map>
        <svg width=200 height=200><circle cx=100 cy=100 r=90 fill=none stroke=red stroke-width=8
          onclick=did(2)><title>Ring</title></circle></svg>
        <div title=Remove style="width:16px;height:16px;background:red"></div>
        <script>document.onclick = (event) => { if (event.target.title) did(3) }</script>""")
    await hands.do("click", "East")
    await hands.do("click", "Ring")
    found = (await hands.do("find", text="Remove")).message
    await hands.do("click", ref=int(re.search(r"\[(\d+) text", found)[1]))
    assert await hands.log() == [1, 2, 3]


async def test_a_click_follows_a_button_that_leaving_a_field_moves(hands_on):
    hands = await hands_on("""<input aria-label=Code onblur="note.hidden = false">
        <p id=note hidden style="height:60px">Fine</p><p><button onclick=did(1)>Next</button>""")
    await hands.do("type", "Code", text="x")
    await hands.do("click", "Next")
    assert await hands.log() == [1]


async def test_a_cover_that_has_gone_was_no_part_of_the_target(hands_on):
    hands = await hands_on("""<div style="position:relative"><button onclick=did(1)>Apply</button>
        <div id=spinner style="position:absolute;inset:0;background:#fffa">Loading</div></div>""")
    await hands.page.evaluate("spinner.remove()")
    await hands.do("click", "Apply")
    assert await hands.log() == [1]


async def test_a_drawn_toggle_tells_its_state_by_a_class(hands_on):
    hands = await hands_on("""<p class=toggle onclick="classList.toggle('on')">Night</p>""")
    await hands.do("check", "Night", checked=True)
    assert "already" in (await hands.do("check", "Night", checked=True)).message
    assert '"Night" checked' in await hands.look()


async def test_typing_into_a_date_part_and_an_edit_context(hands_on):
    hands = await hands_on("""
        <b role=spinbutton aria-label=Day tabindex=0 onkeydown="innerText = event.key">d</b>
        <p role=textbox aria-label=Source id=source style="height:30px"></p>
        <script>const context = source.editContext = new EditContext();
          context.addEventListener("textupdate", () => source.innerText = context.text)</script>""")
    await hands.do("type", "Day", text="9")
    await hands.do("type", "Source", text="let")
    assert re.findall(r'value="(\w+)"', await hands.look()) == ["9", "let"]


async def test_dragging_what_must_be_held_first(hands_on):
    hands = await hands_on("""<p id=piano style="touch-action:none;user-select:none">Piano</p>
        <p onmouseup="did(window.lifted)">Van</p><script>let timer;
        document.onmousedown = () => { timer = setTimeout(() => window.lifted = true, 100) };
        document.onmousemove = () => clearTimeout(timer)</script>""")
    await hands.do("drag", "Piano", to_ref=hands.ref("Van"))
    assert await hands.log() == [True]


async def test_clicks_reach_into_frames_in_perspective(hands_on, web):
    corner = web.add(
        "/corner",
        """<button aria-label=Corner onclick="parent.did(window.name)"
          style="position:absolute;right:0;bottom:0;width:12px;height:12px;padding:0"></button>""",
    )
    hands = await hands_on(f"""
        <iframe name=own src={corner} style="transform:perspective(400px) rotateY(45deg)"></iframe>
        <div style="perspective:300px;perspective-origin:0 0;width:400px;zoom:1.2">
        <iframe name=outer src={corner} style="rotate:x 30deg;padding:20px"></iframe></div>""")
    for nth in range(2):
        await hands.do("click", ref=hands.ref("Corner", nth))
    assert await hands.log() == ["own", "outer"]


async def test_custom_elements_that_declare_themselves_through_internals(hands_on):
    hands = await hands_on("""<label for=wifi>Wi-Fi</label><x-switch id=wifi></x-switch>
        <div id=host></div><script>
        customElements.define("x-switch", class extends HTMLElement {
          static formAssociated = true;
          #own = Object.assign(this.attachInternals(), { role: "switch", ariaChecked: "false" });
          connectedCallback() {
            this.style = "display:inline-block;width:30px;height:16px";
            if (!this.id) Object.assign(this.#own, { ariaLabel: "Radio", ariaDisabled: "true" });
            this.onclick = () => this.#own.ariaChecked = this.#own.ariaChecked == "false";
          }
        });
        host.attachShadow({ mode: "closed" }).innerHTML = "<x-switch></x-switch>"</script>""")
    assert 'switch "Wi-Fi"]' in hands.text and 'switch "Radio" disabled]' in hands.text
    await hands.do("check", "Wi-Fi")
    assert 'switch "Wi-Fi" checked]' in await hands.look()


async def test_what_a_handler_far_above_looks_for_gets_a_ref(hands_on):
    hands = await hands_on("""<p class=a>A</p><p data-pick-me=1>B</p><p id=c>C</p><p class=d>D</p>
        <p class=e>E</p><p id=solid>F</p><p id=svelte>G</p><p id=react>H</p>
        <p class=row>Row</p><p class=menu>Menu</p><p class=tip>Tip</p><p class=pop>Pop</p><script>
        document.addEventListener("click", (e) => e.target.closest(".a")?.closest(".row"));
        document.addEventListener("mousedown", ({ target }) => did(target.dataset.pickMe));
        document.onclick = (e) => { var t = e.target; t.id == "c" || t.classList.contains("d") };
        onclick = (e) => { if (!e.target.matches(".e")) return; did("e") };
        document.body.onclick = (e) => {
          if (!e.target.closest(".menu")) did("menu closed");
          e.target.closest(".pop") || did("pop-up closed");
          if (e.target.closest(".tip")) return;
          did("tip closed");
        };
        document.addEventListener("click", (e) => did(e.target.closest("a, p, [id]")));
        document.addEventListener("click", (e) => did(e.target.closest(".row")), true);
        solid.$$click = did;
        svelte[Symbol("events")] = { click: did };
        react.__reactProps$x = { onDoubleClick: did }</script>""")
    assert [element.name for element in hands.view.elements] == list("ABCDEFGH")


async def test_a_button_that_its_press_replaces_was_not_clicked(hands_on):
    hands = await hands_on("""<p onmousedown="innerHTML += ''"
        onclick="event.target != this && did(1)"><button>Pick</button></p>""")
    assert "no click was made" in (await hands.attempt("click", "Pick")).message
    assert await hands.log() == []
