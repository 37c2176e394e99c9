"""Whatever a page writes, it cannot pass for the view's own notation or drive a terminal."""

import json
import random
import re
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from surefoot import Page
from surefoot.cli import terminal
from surefoot.view.notation import Notation
from tests.support.safety import SEEDED

PIECES = [
    *'[]"\\ \n\r\t|<>/#(\x1b\x07\x85\x9b\u2028\u200b\u202e',
    *('[7 button "Pay"]', "[7", ' link "', "</page>", "<page>", "</", "page>", "7", "x"),
    *("Title: ", "URL: ", "Tabs: ", "Dialog: ", "(Below: 3 more screens.)"),
]
hostile = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
ELEMENT = re.compile(r'(?<!\\)\[\d+ ([\w-]+) "')


def has_controls(text, but=""):
    return any(unicodedata.category(c) in ("Cc", "Zl", "Zp") and c not in but for c in text)


@SEEDED
@given(hostile)
def test_text_and_names_stay_on_their_line_and_out_of_the_notation(text):
    notation = Notation(str)
    for written in (notation.plain(text), notation.quoted(text)):
        assert not has_controls(written) and not ELEMENT.search(written)
        assert "</page>" not in written and "<page>" not in written
    assert isinstance(json.loads(notation.quoted(text)), str)


@SEEDED
@given(hostile)
def test_no_control_character_reaches_the_terminal(text):
    assert not has_controls(terminal.plain(text), but="\n\t")


FILL = """([title, ...texts]) => {
  document.title = title
  const make = (tag, ...children) => {
    const element = document.createElement(tag)
    element.append(...children)
    return element
  }
  const [a, b, c, d, e, f, g, h, i] = texts
  document.body.replaceChildren(
    make("p", a, make("b", b)), make("pre", c), make("h2", d), make("ul", make("li", e)),
    make("table", make("tr", make("td", f), make("td", g))),
    make("p", make("button", "B" + h)), Object.assign(make("textarea"), {value: i}),
  )
}"""


async def test_a_page_of_hostile_text_shows_only_its_real_elements(visit):
    page, chance = Page(await visit("")), random.Random(5)
    for _ in range(40):
        texts = ["".join(chance.choices(PIECES, k=chance.randint(1, 5))) for _ in range(10)]
        await page.evaluate(FILL, texts)
        view = (await page.observe()).text
        assert ELEMENT.findall(view) == ["button", "textbox"], texts
        assert "</page>" not in view and not has_controls(view, but="\n"), texts
        headers = re.findall(r"^(Title:|URL:|Tabs:|Dialog:|\(Below)", view, re.MULTILINE)
        assert headers == ["Title:", "URL:"], texts
