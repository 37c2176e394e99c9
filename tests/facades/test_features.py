from playwright.async_api import async_playwright

from surefoot.browser import features
from surefoot.browser.launch import find_browser


async def test_our_switch_keeps_every_feature_that_playwright_turns_off():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find_browser(), args=["--enable-automation"]
        )
        session = await browser.new_browser_cdp_session()
        arguments = (await session.send("Browser.getBrowserCommandLine"))["arguments"]
    theirs = next(each for each in arguments if each.startswith("--disable-features="))
    [ours] = features.switches()
    assert names(ours) >= names(theirs) | set(features.UNWANTED)


def names(switch):
    return set(switch.partition("=")[2].split(","))
