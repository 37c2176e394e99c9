"""A counter page and scripted replies, for tests of the loop rather than of pages."""

COUNTER = """
<title>Counter</title>
<button onclick="count.textContent++">Add</button> <button>Nothing</button>
<p>Count: <span id="count">0</span></p>
"""


def click(label):
    return {"type": "click", "label": label}


async def count(page):
    return int(await page.locator("#count").inner_text())


def ending(result):
    return result.success, result.completed, result.status, result.stop_reason
