"""Print a run's figures against their targets, and put them and the chart into docs/.

summary.py core RAW.jsonl | summary.py hard RESULTS.json
"""

from __future__ import annotations

import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from chat_server import Json
from report import at, flat, gaps, tokens

from benchmarks import chart

DOCS = Path(__file__).resolve().parents[1] / "docs"
NAMES = {"surefoot": "Surefoot", "playwright": "Playwright script"}
VIEW_BUDGET = 3300  # "about 3,000 tokens"
SCRIPT_MARGIN = 1.2


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str
    case: str
    of_run: Callable[[Json], float]
    times_less: float | None = None  # the target, against browser-use
    under: float | None = None  # or as an amount

    def medians(self, runs: list[Json]) -> dict[str, float]:
        """By peer. The script asks no model, so only the flow's time applies to it."""
        values: dict[str, list[float]] = {"surefoot": []}
        for run in runs:
            if case_of(run) == self.case and (run.get("requests") or self is FLOW):
                values.setdefault(run["peer"], []).append(self.of_run(run))
        return {peer: median(samples) for peer, samples in values.items()}

    def show(self, value: float) -> str:
        return f"{value:,.{2 if self.unit == 's' else 0}f} {self.unit}".strip()


FLOW = Measure("Django flow, 13 steps", "s", "django", lambda run: sum(gaps(run)), 4.5)
MEASURES = [
    FLOW,
    Measure(
        "Prompt tokens over that flow",
        "",
        "django",
        lambda run: sum(tokens(flat(request["prompt"])) for request in run["requests"]),
        4,
    ),
    Measure(
        "Page loaded to first request, stdtypes.html",
        "s",
        "stdtypes.html",
        lambda run: run["first_request_s"] - at(run, "loaded"),
        20,
    ),
    Measure("Cold start to first request", "s", "django", lambda run: run["first_request_s"], 2),
    Measure(
        "Peak memory of the process, genindex-all.html",
        "MiB",
        "genindex-all.html",
        lambda run: run["peak_rss_mb"],
        under=150,
    ),
]


def case_of(run: Json) -> str:
    return str(run["id"] if run["part"] == "pages" else run["part"])


def looks(run: Json) -> int:
    """How often the reader missed what it needed, and had to find, wait or scroll."""
    return sum(request["move"] == "look" for request in run["requests"])


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"


def against_peers(runs: list[Json]) -> Iterator[str]:
    peers = [peer for peer in FLOW.medians(runs) if peer != "playwright"]
    yield row("Measure", *(NAMES.get(peer, peer) for peer in peers), "Ratio", "Target", "Met")
    yield f"|---|{'--:|' * (len(peers) + 1)}---|---|"
    for measure in MEASURES:
        values = measure.medians(runs)
        ratio = values["browser-use"] / values["surefoot"]
        if measure.times_less:
            target, met = f"{measure.times_less:g}x less", ratio >= measure.times_less
        else:
            target, met = f"under {measure.under} MiB", values["surefoot"] < measure.under
        shown = (measure.show(values[peer]) if peer in values else "" for peer in peers)
        yield row(measure.title, *shown, f"{ratio:.1f}x", target, verdict(met))
    flow, blanks = FLOW.medians(runs), [""] * (len(peers) - 1)
    ratio = flow["surefoot"] / flow["playwright"]
    yield row(
        f"The flow against a Playwright script ({FLOW.show(flow['playwright'])})",
        *(FLOW.show(flow["surefoot"]), *blanks, f"{ratio:.2f}"),
        *(f"at most {SCRIPT_MARGIN}", verdict(ratio <= SCRIPT_MARGIN)),
    )
    flows = [run for run in runs if run["part"] == "django"]
    counts = [sum(looks(run) for run in flows if run["peer"] == peer) for peer in peers]
    yield row("Second looks in all runs of the flow", *counts, "", 0, verdict(counts[0] == 0))


def growth(runs: list[Json]) -> Iterator[str]:
    yield row("Page", "Elements", "View, tokens", "First view", "`find`", "In budget", "Linear")
    yield "|---|--:|--:|--:|--:|---|---|"
    scaled = [run for run in runs if run["part"] == "scale"]
    for small, large in zip(scaled[::2], scaled[1::2]):
        title = f"{small['id']}, and ten times its content"
        if error := small.get("error") or large.get("error"):
            yield row(title, f"{large['elements']:,}", error, "", "", *[verdict(False)] * 2)
            continue
        sizes = [tokens(run["view"]) for run in (small, large)]
        ratios = {key: large[key] / small[key] for key in ("elements", "view_s", "find_s")}
        yield row(
            title,
            f"{small['elements']:,} → {large['elements']:,} ({ratios['elements']:.1f}x)",
            f"{sizes[0]:,} → {sizes[1]:,}",
            *(
                f"{small[key]:.2f} → {large[key]:.2f} s ({ratios[key]:.1f}x)"
                for key in ("view_s", "find_s")
            ),
            verdict(max(sizes) <= VIEW_BUDGET),
            verdict(max(ratios["view_s"], ratios["find_s"]) <= ratios["elements"]),
        )


def conditions(runs: list[Json]) -> str:
    browser = subprocess.check_output(["chromium", "--version"], text=True).split()[1]
    repeats = sum(run.get("peer") == "playwright" for run in runs)
    load = median(run["background_cpu"] for run in runs if "background_cpu" in run)
    return (
        f"Medians of {repeats} runs on {os.cpu_count()} {platform.machine()} cores, "
        f"Chromium {browser}, Python {platform.python_version()}. "
        f"Other programs used {load:.0%} of the machine."
    )


def core(raw: Path) -> list[str]:
    runs = [json.loads(line) for line in raw.read_text().splitlines()]
    for run in runs:
        if run.get("verified") is False or run.get("outcome", "finished") != "finished":
            raise SystemExit(
                f"{run['peer']} failed on {case_of(run)}, so no ratio holds: see {raw}"
            )
    groups = {
        measure.title: {
            NAMES.get(peer, peer): (value, measure.show(value))
            for peer, value in measure.medians(runs).items()
        }
        for measure in MEASURES
    }
    heading = "Less is better. Model time is left out."
    (DOCS / "benchmarks.svg").write_text(chart.draw(heading, groups, NAMES["surefoot"]))
    picture = "![Surefoot against its peers](benchmarks.svg)"
    return [*against_peers(runs), "", picture, "", *growth(runs), "", conditions(runs)]


def hard(results: Path) -> list[str]:
    runs = json.loads(results.read_text())
    failed = [run["id"] for run in runs if not run["passed"] or run["missing"] or run["leaked"]]
    looked = [f"{looks(run)} on `{run['id']}`" for run in runs if looks(run)]
    return [
        f"- Passed, with all that should show and nothing hidden: {len(runs) - len(failed)} of "
        f"{len(runs)}.{' Failed: ' if failed else ''}{', '.join(failed)}",
        f"- Second looks in {sum(run['steps_issued'] for run in runs)} steps: "
        f"{', '.join(looked) or 'none'}.",
    ]


def main(part: str, results: str) -> None:
    figures = "\n".join({"core": core, "hard": hard}[part](Path(results)))
    print(f"\n{figures}")
    page = DOCS / "benchmarks.md"
    block = rf"(?s)(?<=<!-- {part} -->\n).*?(?=<!-- /{part} -->)"
    page.write_text(re.sub(block, lambda _: f"{figures}\n", page.read_text()))


if __name__ == "__main__":
    main(*sys.argv[1:])
