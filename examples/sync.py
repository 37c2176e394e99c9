"""The sync API, with Playwright's own calls in between. It needs no model and no key."""

from pathlib import Path

from playwright.sync_api import expect

from surefoot.sync_api import Browser

with Browser() as browser:
    page = browser.goto(Path(__file__).with_name("shop.html"))
    page.get_by_label("Search").fill("mug")
    page.perform("Click Add")
    expect(page.get_by_role("status")).to_have_text("Basket: 1 for €9")
    print(page.observe().text)
