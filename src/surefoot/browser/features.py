"""Turning Chromium's features off without turning back on those that Playwright turns off."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files

UNWANTED = (
    # Each window, headless too, loads two hidden pages for its address bar: most of a second.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "RenderDocument",  # builds the frame anew for each page of the same site
)


@cache
def switches() -> tuple[str, ...]:
    """Chromium obeys only the last such switch, and Playwright has no public copy of its own."""
    bundle = files("playwright") / "driver/package/lib/coreBundle.js"
    source = bundle.read_bytes() if bundle.is_file() else b""
    if not (found := re.search(rb"disabledFeatures = \[\n(.*?)\n *\]", source, re.S)):
        return ()  # another version of Playwright: its list matters more than ours
    names = re.findall(r'^ *"(\w+)",?$', found[1].decode(), re.M)
    return (f"--disable-features={','.join([*names, *UNWANTED])}",)
