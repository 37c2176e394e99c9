"""Pages that are not ready, or not done, at the moment of an action."""


async def test_a_click_outwaits_a_cover_that_a_timer_removes(hands_on):
    hands = await hands_on("""<button onclick=did(1)>Go</button>
        <p id=toast style="position:fixed;top:0;margin:0;padding:30px;background:#0003">Hi</p>""")
    assert not (await hands.attempt("click", "Go")).success
    await hands.page.evaluate("setTimeout(() => toast.remove(), 1600)")
    await hands.do("click", "Go")
    assert await hands.log() == [1]


async def test_typing_into_a_field_that_unlocks_on_focus(hands_on):
    hands = await hands_on('<input aria-label=User id=user readonly onfocus="readOnly = false">')
    await hands.do("type", "User", text="bo")
    assert await hands.page.evaluate("user.value") == "bo"


async def test_slow_downloads_are_awaited_and_leave_the_tab_current(hands_on, web):
    web.add("/a.csv", "a", delay=0.3, headers={"Content-Disposition": "attachment"})
    hands = await hands_on("<a download href=a.csv>Here</a><a target=_blank href=a.csv>There</a>")
    for name in ("Here", "There"):
        assert "Downloading" in (await hands.do("click", name)).message
    await hands.do("wait", time_ms=100)
    assert "Here" in await hands.look()


async def test_scrolling_a_page_that_is_shown_whole_is_progress(hands_on):
    hands = await hands_on("<p style='height:3000px'>Top</p>")
    before = hands.view.state
    await hands.do("scroll", direction="down")
    await hands.look()
    assert hands.view.state != before


async def test_closed_roots_on_hosts_that_give_no_sign(hands_on):
    hands = await hands_on("""<article id=a><b>Light</b></article><script>
        a.attachShadow({mode: "closed"}).innerHTML = "<slot></slot><button>In</button>"</script>""")
    assert '"In"' in hands.text


async def test_text_under_or_on_what_is_not_its_own_box(hands_on):
    layer = "position:absolute;inset:0;background:"
    picture = "<svg xmlns='http://www.w3.org/2000/svg'><rect width='100%' height='100%'/></svg>"
    hands = await hands_on(f"""<style>div {{ position: relative }}
        .a::after {{ content: ""; {layer}#fff }} .b::first-line {{ color: #fff }}</style>
        <div class=a>MARK</div><p class=b>MARK</p>
        <div><div style="{layer}#246"></div><div style="color:#246">MARK</div></div>
        <div>MARK<img style="{layer}none;width:100%;height:100%"
          src="data:image/svg+xml,{picture.replace("%", "%25")}"></div>
        <p style="box-shadow:inset 0 0 0 99px #000">MARK</p>
        <p style="box-shadow:inset 0 0 0 99px #000;color:#fff">Seen</p>""")
    assert "MARK" not in hands.text
    assert "Seen" in hands.text


async def test_a_click_that_its_own_press_redraws_away_is_a_failure(hands_on):
    hands = await hands_on("""<p onmousedown="this.innerHTML += ''">
        <button onclick=did(1)>Go</button></p>""")
    outcome = await hands.attempt("click", "Go")
    assert outcome.success == bool(await hands.log())
