"""Tokens, time and money spent on a model during one run."""

from __future__ import annotations

from surefoot.results import Usage


def price(provider: str, model: str, **tokens: int) -> float | None:
    """US dollars for these tokens, from the list bundled with genai-prices. None if unknown."""
    if provider in ("compatible", "ollama"):  # a model's name says nothing of such a server's price
        return None
    import genai_prices

    try:
        found = genai_prices.calc_price(genai_prices.Usage(**tokens), model, provider_id=provider)
    except (LookupError, ValueError):  # ValueError: counts that contradict each other
        return None
    return float(found.total_price)


class Meter:
    """Adds up requests. `usage` is None before the first, and a new object after each."""

    def __init__(self) -> None:
        self.usage: Usage | None = None

    def add(
        self,
        provider: str,
        model: str,
        *,
        input_tokens: int,
        output_tokens: int,
        cached_tokens: int = 0,
        cache_write_tokens: int = 0,
        reasoning_tokens: int = 0,
        seconds: float = 0,
    ) -> None:
        """Count one reply.

        `input_tokens` includes those read from and written to the cache, and `output_tokens`
        includes the reasoning. One reply of unknown price makes the total cost unknown.
        """
        before = self.usage or Usage(cost_usd=0)
        total = None
        if before.cost_usd is not None and input_tokens:  # 0: the server did not report its usage
            cost = price(
                provider,
                model,
                input_tokens=input_tokens,
                output_tokens=output_tokens,
                cache_read_tokens=cached_tokens,
                cache_write_tokens=cache_write_tokens,
            )
            total = None if cost is None else before.cost_usd + cost
        self.usage = Usage(
            input_tokens=before.input_tokens + input_tokens,
            output_tokens=before.output_tokens + output_tokens,
            cached_tokens=before.cached_tokens + cached_tokens,
            reasoning_tokens=before.reasoning_tokens + reasoning_tokens,
            inference_time_ms=before.inference_time_ms + round(seconds * 1000),
            cost_usd=total,
            requests=before.requests + 1,
        )
