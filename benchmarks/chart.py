"""Draw groups of horizontal bars as SVG. Each group has a scale of its own, from zero."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape

WIDTH, LABELS, LONGEST, ROW = 720, 140, 490, 22
OURS, THEIRS = "#1a7f5a", "#a9b1ba"
# For each title, each bar's name, length and caption.
Groups = Mapping[str, Mapping[str, tuple[float, str]]]


def draw(heading: str, groups: Groups, highlight: str) -> str:
    shapes = [f'<text x="16" y="28" font-size="16" font-weight="bold">{escape(heading)}</text>']
    y = 40
    for title, bars in groups.items():
        y += ROW
        shapes.append(f'<text x="16" y="{y}" font-weight="bold">{escape(title)}</text>')
        scale = LONGEST / max(length for length, _ in bars.values())
        for name, (length, caption) in bars.items():
            y += ROW
            width, colour = round(length * scale), OURS if name == highlight else THEIRS
            shapes += [
                f'<text x="{LABELS - 8}" y="{y}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{LABELS}" y="{y - 13}" width="{width}" height="17" fill="{colour}"/>',
                f'<text x="{LABELS + width + 6}" y="{y}">{escape(caption)}</text>',
            ]
        y += ROW // 2
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 8}" role="img"'
        ' font-family="sans-serif" font-size="13" fill="#1f2328">',
        f"<title>{escape(heading)}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        *shapes,
        "</svg>\n",
    ]
    return "\n".join(lines)
