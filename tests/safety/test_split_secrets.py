import pytest

from surefoot import Page

SECRET = "Zq7x-Kv9w-Wm3pJt5"


@pytest.mark.parametrize(
    "html",
    [
        "<p>Key Zq7x-K<a href=#>v9w-Wm</a>3pJt5 <button>Copy</button>",
        "<p>Key Zq7x-K<p>v9w-Wm<p>3pJt5<p><button>Copy</button>",
    ],
)
async def test_a_secret_that_runs_across_a_link_or_lines(raw_page, web, html):
    await raw_page.goto(web.add("/", html))
    text = (await Page(raw_page, secrets={"key": SECRET}).observe()).text
    assert "Key {key}" in text and 'button "Copy"' in text
    assert not any(piece in text for piece in ("Zq7x", "v9w", "3pJt5"))
