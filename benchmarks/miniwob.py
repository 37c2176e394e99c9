"""Point a model at MiniWoB++. The benchmark's own judge decides, and only full reward counts.

python -m benchmarks.miniwob --model openai/NAME                    # 25 varied tasks
python -m benchmarks.miniwob --model openai/NAME book-flight --seeds 5
python -m benchmarks.miniwob --model openai/NAME all --vision
"""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from benchmarks import apps, trials
from surefoot import Page

VARIED = """
    book-flight choose-date choose-list click-checkboxes-soft click-collapsible-2 click-dialog-2
    click-menu click-scroll-list click-tab-2 copy-paste drag-items email-inbox-forward-nl enter-date
    enter-time login-user-popup multi-layouts navigate-tree order-food phone-book read-table
    search-engine social-media-some terminal use-autocomplete use-slider
""".split()  # noqa: SIM905
START_EPISODE = (apps.SOFTWARE / "start_episode.js").read_text()


@asynccontextmanager
async def episode(task: str, seed: int, page: Page) -> AsyncIterator[trials.Episode]:
    async def judge(answer: str) -> bool:
        # An agent that has left the task's page, or reloaded it, has no reward.
        return bool(await page.evaluate("window.WOB_RAW_REWARD_GLOBAL === 1"))

    with apps.miniwob() as site:
        await page.goto(f"{site.url}miniwob/{task}.html")
        await page.wait_for_function("window.core?.cover_div")
        yield trials.Episode(await page.evaluate(START_EPISODE, seed), judge)


def main() -> None:
    parser = trials.argument_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="episodes of each task")
    args = parser.parse_args()
    pages = apps.installed("miniwob", "miniwob/html/miniwob").glob("*.html")
    known = sorted(page.stem for page in pages)
    if args.list:
        return print(*known, sep="\n")
    tasks = known if args.tasks == ["all"] else args.tasks or VARIED
    if unknown := [task for task in tasks if task not in known]:
        parser.error(f"MiniWoB++ has no task {unknown[0]!r}. --list names them.")
    episodes = [(task, seed) for task in tasks for seed in range(args.seeds)]
    trials.run(parser, {f"{task} #{seed}": partial(episode, task, seed) for task, seed in episodes})


if __name__ == "__main__":
    main()
