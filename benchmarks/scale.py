"""Time a view and a `find` on the manual's largest pages, and on pages ten times their size."""

from __future__ import annotations

import argparse
import asyncio
import json
import time
from pathlib import Path

from chat_server import Json, serve
from dialects import Surefoot
from scripted_model import ScriptedModel

from benchmarks import apps
from benchmarks.trials import CHROMIUM_ARGS
from surefoot import Browser, LocalOptions, ModelConfig

PAGES = ("library/stdtypes.html", "genindex-all.html")
LAST_BUTTON = "The very last button"
GROW = """([times, label]) => {
  const main = document.querySelector("[role=main]");
  main.innerHTML = main.innerHTML.repeat(times) + `<button>${label}</button>`;
  document.body.offsetHeight; // layout is the browser's time, not the view's
  return document.querySelectorAll("*").length;
}"""


async def measure(browser: Browser, url: str, times: int) -> Json:
    page = await browser.new_page()
    await page.goto(url)
    elements = await page.evaluate(GROW, [times, LAST_BUTTON])
    await page.screenshot(timeout=0)  # and so is the first paint
    reader = ScriptedModel(Surefoot(Path()), [{"do": "click", "name": LAST_BUTTON}])
    with serve(reader.complete) as base_url:
        model = ModelConfig("compatible/scripted", base_url=base_url)
        agent = browser.agent(model=model, direct=False)
        start = time.monotonic()
        result = await agent.execute("Click the last button.")
    await page.close()
    if not result.completed:
        return {"elements": elements, "error": result.message}
    first, second, *_ = reader.requests
    return {
        "elements": elements,
        "view": first.page,
        "view_s": first.arrived - start,
        "find_s": second.arrived - first.replied,
    }


async def main(output: Path) -> None:
    with apps.manual() as manual, output.open("a") as raw:
        async with Browser(LocalOptions(args=CHROMIUM_ARGS)) as browser:
            await measure(browser, manual.url + PAGES[0], 1)  # loads the model's SDK
            for path in PAGES:
                for times in (1, 10):
                    run = await measure(browser, manual.url + path, times)
                    name = Path(path).name
                    print(
                        json.dumps({"part": "scale", "id": name, "times": times, **run}), file=raw
                    )
                    print(f"surefoot {name} x{times}", run.get("error", "finished"), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, help="JSON lines, appended to")
    asyncio.run(main(parser.parse_args().output))
