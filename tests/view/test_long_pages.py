"""What is left unread of a long page changes no answer."""

import re

import pytest

ROWS = "".join(f"<tr><td><a href=#>u{n}</a><td>{n}<td>-" for n in range(60))


@pytest.mark.parametrize(
    "cell",
    [
        "<a href=#>Zap it</a>",
        "<a href=#><b>Za</b><span hidden>x</span>p it</a>",
        "<a href=# title='Zap it'><img width=9 height=9></a>",
        "<input type=checkbox aria-label='Zap it'>",
        "<button aria-labelledby=far>7</button>",
        "<a href=# class=icon>.</a>",
        "<input type=submit value='Zap it'>",
        "<span id=host>.</span>",
    ],
)
async def test_a_label_far_down_a_table_is_found(hands_on, cell):
    hands = await hands_on(f"""<style>.icon::before {{ content: "Zap it" }}</style>
        <p id=far hidden>Zap it</p><table>{ROWS}<tr><td>{cell}<td>Last<td>-</table><script>
        if (window.host) host.attachShadow({{mode: "open"}}).innerHTML = "<button>Zap it</button>"
        </script>""")
    [found] = await hands.viewer.labelled("Zap it")
    assert "Last" in found.row


@pytest.mark.parametrize(("rows", "whole"), [(170, True), (400, False)])
async def test_a_page_is_cut_only_beyond_the_budget(hands_on, rows, whole):
    items = "".join(f"<li>Entry {n} of the list <a href=#>Open {n}</a>" for n in range(rows))
    hands = await hands_on(f"<ul>{items}</ul>")
    assert (f'"Open {rows - 1}"' in hands.text, "(Below:" not in hands.text) == (whole, whole)


async def test_the_marks_of_a_chart_make_room_for_words(hands_on):
    def chart(count):
        bars = (
            f'<rect id=bar{i} x={i * 3} width=3 height=40 onclick="document.title = id" />'
            for i in range(count)
        )
        return f"<svg width=1200 height=40>{''.join(bars)}</svg><p>Total 7</p>"

    assert 'hint="bar29"' in (await hands_on(chart(30))).text
    hands = await hands_on(chart(400))
    assert "398 more like it" in hands.text and hands.text.endswith("Total 7")
    found = (await hands.do("find", text="bar250")).message
    await hands.do("click", ref=int(re.search(r'\[(\d+) clickable "" hint="bar250"', found)[1]))
    assert await hands.page.title() == "bar250"


async def test_a_jump_to_the_next_column_and_further_sections_are_marked(hands_on):
    def column(name):
        return "<div>" + "".join(f"<p>{name} {n} of many" for n in range(900)) + "</div>"

    sections = "".join(f"<h2>Part {n}</h2>" for n in range(20))
    hands = await hands_on(
        f"<div style=display:flex>{column('Left')}{column('Right')}</div>{sections}"
    )
    assert "(… cut: scroll or find)\nRight 0 " in hands.text
    assert hands.text.count("(… cut") == 1
    assert hands.text.endswith('"Part 9"] …)')


async def test_less_is_shown_below_the_screen_if_it_is_prose(hands_on):
    words = "one two three four five six seven eight nine ten"
    prose = await hands_on(f"<p>{words}" * 900)
    listing = await hands_on(f"<p>{words.replace('five ', 'five <b>')}</b>" * 900)
    assert 30 < prose.text.count(words) < 0.8 * listing.text.count(words)
