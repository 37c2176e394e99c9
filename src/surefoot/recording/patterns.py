"""Texts and addresses with gaps.

`{name}` is a value, `{#}` numbers, dates or codes, `{*}` anything, and `{=}` what is to be read.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl, unquote, urlsplit

from surefoot.placeholders import PLACEHOLDER
from surefoot.recording.vocabulary import DATES

ANY = "{*}"
FIGURES = "{#}"
READ = "{=}"
GAP = re.compile(r"\{[*#=]\}")
LONGEST = 400  # characters of a text that is matched against gaps
LABELLED_VALUE = r"(?<=: )[^,;·|\ue000]*[^,;·| \ue000](?= ?(?:[,;·|]|$))"
STAND_IN = "\ue000"  # for a value that is to be read, while the text around it is masked

UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\U0003ffff"  # no spaces between words
SPELT_DATE = r"\b\d{1,2}\.? (?:de )?[^\W\d]{3,}\.? (?:de )?(?:19|20)\d\d\b"

_TRAILING = " .:!*"
# Of the scripts that put spaces between words. A wider range, or any case, is slow to compile.
_LETTER = r"(?-i:(?=[\x00-\u0dff\u0f00-\u0fff\u10a0-\u177f\u1800-\u2e7f])\w)"
_GAPS = re.compile(r"\{[*#]\}(?:[\s,./:-]*\{[*#]\})+")
# No plain word is among figures, so that "Order 7 not placed" is not "Order {#} placed".
_FIGURE = (
    rf"{SPELT_DATE}|{DATES.pattern}|(?={_LETTER}*\d){_LETTER}+|\d"
    rf"|(?<=\w[-/.@+]){_LETTER}+|{_LETTER}++(?=[-/.@+]\w)|\W"
)
ANY_FIGURES = rf"(?:(?-i:[A-Z]++)|(?>{_FIGURE})*?)"
_FILLINGS = {"*": ".*?", "#": ANY_FIGURES, "=": "(.+?)"}
_GENERATED = re.compile(r"\d|^[\w-]{20,}$")


def tidy(text: str) -> str:
    return " ".join(text.split())


def composed(text: str) -> str:
    """The same whether its accents were stored apart or not."""
    return unicodedata.normalize("NFC", tidy(text))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def whole(phrases: Iterable[str]) -> str:
    """A regular expression for any of the phrases as whole words, the longest first."""
    choices = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) or "(?!)"
    return rf"(?<!{_LETTER})(?:{choices})(?!{_LETTER})"


def holds(text: str, phrase: str) -> bool:
    return bool(phrase) and re.search(whole([phrase]), text, re.I) is not None


def literal_part(pattern: str) -> str:
    return PLACEHOLDER.sub(" ", pattern)


def outside_gaps(pattern: str, expression: str, gap: str = ANY) -> str:
    """The pattern with a gap wherever its literal text matches the expression."""
    parts = re.split(r"(\{[^{}\n]+\})", pattern)
    parts[::2] = [re.sub(expression, gap, part) for part in parts[::2]]
    return _GAPS.sub(lambda gaps: ANY if ANY in gaps[0] else FIGURES, "".join(parts))


def to_regex(pattern: str, values: Mapping[str, str]) -> str:
    """Matches a whole tidy text. Closing punctuation and the plural of a count are free."""
    source = ""
    parts = PLACEHOLDER.split(unicodedata.normalize("NFC", pattern.rstrip(_TRAILING) or pattern))
    for index, part in enumerate(parts):
        if index % 2:
            value = composed(values.get(part, f"{{{part}}}"))
            source += _FILLINGS.get(part) or _spelling(value)
        elif (
            index and parts[index - 1] in _FILLINGS and (noun := re.match(r"( [a-z]+?)s?\b", part))
        ):
            source += f"{re.escape(noun[1])}s?{re.escape(part[noun.end() :])}"
        else:
            source += re.escape(part)
    return f"{source}[{_TRAILING}]*"


def _spelling(value: str) -> str:
    """Case is free, except in a code such as "aB3x", where it may be all that tells two apart."""
    is_code = re.search(r"[a-z][A-Z]", value) and re.search(r"\d", value)
    return f"(?-i:{re.escape(value)})" if is_code else re.escape(value)


def values_in(url: str) -> list[str]:
    """The parts of an address that can be a value."""
    parts = urlsplit(url)
    segments = f"{parts.path}/{parts.fragment}".split("/")
    return [*filter(None, map(unquote, segments)), *(value for _, value in parse_qsl(parts.query))]


def in_address(value: str) -> str:
    """A regular expression for the value, however much of it an address has escaped."""
    escapes = ("".join(f"%{byte:02X}" for byte in each.encode(errors="replace")) for each in value)
    plain = ("[ +]" if each == " " else re.escape(each) for each in value)
    return "".join(f"(?:(?i:{escape})|{own})" for escape, own in zip(escapes, plain))


def address_of(url: str, start_url: str) -> str:
    """Where a URL leads: no query, and no host on the site that the task started on."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https", "file"):
        return url if parts.scheme == "about" else f"{parts.scheme}:"
    host = "" if parts.netloc == urlsplit(start_url).netloc else f"//{parts.hostname}"
    path = parts.path.rpartition("/")[2] if parts.scheme == "file" else parts.path or "/"
    route = f"#{parts.fragment.partition('?')[0]}" if parts.fragment.startswith(("/", "!")) else ""
    return host + unquote(path + route)


def address_pattern(address: str, varying: Iterable[str]) -> str:
    """The address with `*` for each segment that is an id, or is made of a varying text."""
    phrases = [words for text in varying if (words := set(words_of(text)))]

    def varies(segment: str) -> bool:
        own = set(words_of(segment))
        return bool(
            _GENERATED.search(segment) or (own and any(own <= p or p <= own for p in phrases))
        )

    host, path = re.fullmatch(r"(//[^/]*|)(.*)", address, re.S).groups()  # type: ignore[union-attr]
    return host + "/".join("*" if varies(segment) else segment for segment in path.split("/"))


def is_at(pattern: str, address: str) -> bool:
    wanted, found = (text.rstrip("/").split("/") for text in (pattern, address))
    return len(wanted) == len(found) and all(w in ("*", f) for w, f in zip(wanted, found))
