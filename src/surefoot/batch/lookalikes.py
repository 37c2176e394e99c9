"""Noticing a row that has run, after a spreadsheet program has respelt its values."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction

from surefoot.batch.rows import Row
from surefoot.errors import UsageError

_NUMBER = re.compile(r"[-+]?\d{1,30}([.,]\d{1,30})?")
_DATE = re.compile(r"\d{1,4}([-/.]\d{1,4}){2}")


def refuse_lookalikes(gone: Iterable[Mapping[str, str]], new: Iterable[Row]) -> None:
    """`gone` are the values of rows that were submitted, and are no longer in the input."""
    known = {_gist(values): values for values in gone}
    for row in new if known else ():
        if (values := known.get(_gist(row.variables), row.variables)) != row.variables:
            name = next(name for name in values if values[name] != row.variables[name])
            raise UsageError(
                f"Row {row.number} seems to have run already, with {values[name]!r} where it now "
                f"has {row.variables[name]!r}. If saving the file changed that, restore the "
                "values. If it is another row, run it with another --out."
            )


def _gist(values: Mapping[str, str]) -> str:
    """The same for 007 and 7, 1.50 and 1.5, true and TRUE, 2024-03-01 and 3/1/2024."""
    return json.dumps({name: _parts(value) for name, value in values.items()}, sort_keys=True)


def _parts(value: str) -> list[str]:
    if _NUMBER.fullmatch(value):
        return [str(Fraction(value.replace(",", ".")))]
    if _DATE.fullmatch(value):
        return sorted(str(int(part)) for part in re.split(r"\D", value))
    return [value.lower() if value in ("TRUE", "FALSE") else value]
