"""Time, tokens and cost in one line."""

from __future__ import annotations

from surefoot.results import Usage


def spending(seconds: float, usage: Usage | None) -> str:
    if usage is None:
        return f"{seconds:.1f} s · no model calls"
    cached = f" ({usage.cached_tokens:,} cached)" if usage.cached_tokens else ""
    return " · ".join(
        [
            f"{seconds:.1f} s",
            f"{usage.requests} model call{'' if usage.requests == 1 else 's'}",
            f"{usage.input_tokens:,} tokens in{cached}, {usage.output_tokens:,} out",
            "cost unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}",
        ]
    )
