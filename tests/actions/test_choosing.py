"""Choices that a page undoes, redraws or keeps somewhere else."""


async def test_native_lists_with_scripts(hands_on):
    pets = "<option>Cat<option>Dog</select>"
    hands = await hands_on(f"""
        <select aria-label=Undone onchange="setTimeout(() => selectedIndex = 0, 20)">{pets}
        <select aria-label=Stored
          onchange="selectedIndex = 0; setTimeout(() => selectedIndex = 1, 20)">{pets}
        <select aria-label=Shifted onfocus="this[0].remove()"><option>-{pets}
        <select aria-label=Lazy onmousedown="setTimeout(() => add(new Option('Dog')))"></select>
        <select aria-label=Menu onchange="did(value); value = ''"><option value="">Add{pets}
        <select aria-label=Size><optgroup label=Men><option value=m>L</optgroup>
          <optgroup label=Women><option value=w>L</select>""")
    assert 'options=("Men: L","Women: L")' in hands.text
    assert "old choice back" in (await hands.attempt("select", "Undone", options=["Dog"])).message
    assert "2 different" in (await hands.attempt("select", "Size", options=["L"])).message
    wanted = {"Stored": "Dog", "Shifted": "Cat", "Lazy": "Dog", "Menu": "Cat", "Size": "Women: L"}
    for name, option in wanted.items():
        await hands.do("select", name, options=[option])
    held = await hands.page.evaluate("[...document.querySelectorAll('select')].map((s) => s.value)")
    assert (held, await hands.log()) == (["Cat", "Dog", "Cat", "Dog", "", "w"], ["Cat"])


async def test_an_option_is_taken_only_from_its_own_list(hands_on):
    hands = await hands_on("""
        <ul role=listbox aria-label=Sold onclick="did('sold')"><li role=option>Fig
          <li role=option>Kiwi</ul>
        <ul role=listbox aria-label=Stock onclick="did('stock')"><li role=option>Fig</ul>""")
    await hands.do("select", "Stock", options=["Fig"])
    assert not (await hands.attempt("select", "Stock", options=["Kiwi"])).success
    assert await hands.log() == ["stock"]


async def test_a_drawn_list_over_a_hidden_field_and_a_hidden_select(hands_on):
    hands = await hands_on("""<div style="position:relative;height:30px;width:200px"
          onmousedown="list.hidden = false"><span id=face>Choose</span>
          <input role=combobox aria-label=Fruit style="position:absolute;left:-9999px"></div>
        <ul id=list hidden onclick="face.innerText = event.target.innerText; hidden = true">
          <li role=option>Fig<li role=option>Kiwi</ul>
        <label for=own>Tags</label>
        <div role=combobox style="position:relative" onclick="tags.hidden = false">None
          <select id=own style="position:absolute;inset:0;opacity:0;pointer-events:none"></select>
          <p id=tags role=listbox aria-multiselectable=true hidden><b role=option class=highlighted
            aria-selected=true onclick="did('red')">Red</b></p></div>""")
    await hands.do("select", "Fruit", options=["Fig"])
    assert 'combobox "Fruit" value="Fig"' in await hands.look()
    assert "only one" in (await hands.attempt("select", "Fruit", options=["Fig", "Kiwi"])).message
    await hands.do("select", "Tags", options=["Red"])
    assert await hands.log() == ["red"]


async def test_a_long_list_with_no_roles_beside_an_empty_one_for_screen_readers(hands_on):
    hands = await hands_on("""<div role=combobox aria-label=Port aria-controls=told id=face
          onclick="popUp.hidden = false; draw()">Choose</div>
        <div id=popUp hidden style="position:absolute"><div id=told role=listbox></div>
        <div id=list style="height:90px;width:90px;overflow:hidden" onscroll="draw()">
        <div id=rows style="height:600px;position:relative" onclick="did(event.target.innerText)">
        </div></div></div><script>draw = () => rows.innerHTML = [0, 1, 2, 3]
          .map((i) => i + Math.floor(list.scrollTop / 30))
          .map((n) => `<div style="position:absolute;top:${n * 30}px">P${n}</div>`)
          .join("")</script>""")
    outcome = await hands.do("select", "Port", options=["P9"])
    assert "shows the same as before" in outcome.message and await hands.log() == ["P9"]


async def test_a_file_twice_and_onto_the_page(hands_on, tmp_path):
    (file := tmp_path / "a.txt").write_text("a")
    hands = await hands_on(
        """<input type=file aria-label=Scan onclick="value = ''" onchange="did('input')">
        <p>Drop anywhere</p><script>document.ondragover = () => false;
        document.ondrop = (event) => did(event.dataTransfer.files[0].name)</script>""",
        files=[file],
    )
    for label in ("Scan", "Scan", "Drop anywhere"):
        await hands.do("upload", label=label, files=["a.txt"])
    assert await hands.log() == ["input", "input", "a.txt"]


async def test_a_choice_that_is_taken_although_the_list_does_not_show_it(hands_on):
    hands = await hands_on("""
        <select aria-label=Menu onchange="setTimeout(() => selectedIndex = 0)">
          <option>Actions<option>Archive</select>
        <select aria-label=State onchange="setTimeout(() => (selectedIndex = 0, sure.show()))">
          <option>Open<option>Closed</select>
        <p role=combobox aria-label=Team id=face onclick="ariaExpanded = true; list.hidden = false">
          None</p><p role=listbox id=list hidden onclick="face.innerText = event.target.innerText">
          <b role=option>Red</b> <b role=option>Blue</b></p><dialog id=sure>Sure?</dialog>""")
    await hands.do("select", "Team", options=["Red", "Blue"])
    for name, option in (("Menu", "Archive"), ("State", "Closed")):
        assert "reset the list" in (await hands.do("select", name, options=[option])).message
