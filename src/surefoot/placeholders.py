"""`{name}` stands for a variable or a secret; other braces are text."""

from __future__ import annotations

import re
from collections.abc import Mapping

PLACEHOLDER = re.compile(r"\{([^{}\n]+)\}")


def fill(text: str, values: Mapping[str, str]) -> str:
    """Put the values in, in one pass, so that braces inside a value stay text."""
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)
