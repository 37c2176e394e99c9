"""The words that the grammar knows."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FIELDS = _words("textbox searchbox spinbutton combobox slider")
TICKABLE = _words("checkbox radio switch menuitemcheckbox menuitemradio")
DROPDOWNS = _words("combobox listbox opener")  # an opener is a button that expands something
CHOICES = _words("option tab menuitem treeitem clickable")
TEXT = _words("text heading")
CONTAINERS = _words("scrollable listbox")

_ROLE_WORDS = {
    "button|btn": _words("button clickable"),
    "link": _words("link clickable"),
    "icon": _words("button link clickable"),
    "field|input|input field": FIELDS | {"listbox", "file"},
    "box": FIELDS | {"checkbox"},
    "text field|text box|textbox|text input|input box|text area|textarea": FIELDS - {"slider"},
    "search box|searchbox|search field|search bar": _words("searchbox"),
    "bar": _words("textbox searchbox combobox"),
    "checkbox|check box|tick box": _words("checkbox menuitemcheckbox"),
    "radio|radio button": _words("radio menuitemradio"),
    "switch|toggle": _words("switch checkbox"),
    "slider": _words("slider"),
    "dropdown|drop-down|drop down|dropdown menu|dropdown list|select box": DROPDOWNS,
    "list": DROPDOWNS | {"scrollable"},
    "menu": DROPDOWNS | {"button", "link", "menuitem", "clickable"},
    "menu item": _words("menuitem menuitemcheckbox menuitemradio"),
    "option": TICKABLE | {"option", "menuitem", "clickable"},
    "tab": _words("tab"),
    "file input|file field": _words("file"),
    "text": TEXT,
    "heading": TEXT,
}
ROLES = {word: roles for words, roles in _ROLE_WORDS.items() for word in words.split("|")}
# These narrow a label down, but name no element on their own.
VAGUE_ROLES = _words("icon bar list menu text heading")

_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth"
ORDINALS = {
    **{word: index for index, word in enumerate(_PLACES.split())},
    **{f"{n}{ending}": n - 1 for n in range(1, 100) for ending in ("st", "nd", "rd", "th")},
    "last": -1,
}

FILLERS = _words("please kindly also finally lastly afterwards first next now")

PRONOUNS = _words("a an the it them this that these those one both something anything everything")
DESCRIPTIONS = _words(
    """all any some each every random whichever whatever same right correct appropriate relevant
    best worst most least cheapest priciest highest lowest largest biggest smallest longest
    shortest newest oldest latest earliest nearest closest fastest"""
)
DOUBTS = (DESCRIPTIONS - _words("all right")) | _words(
    """if unless when whenever while until before after once otherwise else or but except without
    not never dont only because that whether which whose what where why how twice times again"""
)
# After "and", these show that a label has ended and something other than a command has begun.
FURTHER_TASK = PRONOUNS | _words(
    "me my tell find report summarise summarize describe extract verify read"
)

DOMAIN_ENDINGS = _words(
    """com org net edu gov mil int info biz app dev xyz site online shop store tech cloud blog news
    wiki test example local localhost internal"""
)
FILE_ENDINGS = _words("js ts py rb rs md sh go cs db gz xz")

MODIFIERS = {
    **dict.fromkeys(("ctrl", "control"), "Control"),
    **dict.fromkeys(("cmd", "command", "meta"), "Meta"),
    **dict.fromkeys(("alt", "option"), "Alt"),
    "shift": "Shift",
}
_NAMED_KEYS = "Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown"
KEYS = {
    **{name.lower(): name for name in _NAMED_KEYS.split()},
    **{f"f{n}": f"F{n}" for n in range(1, 13)},
    **{
        spelling.format(side): f"Arrow{side.title()}"
        for side in ("up", "down", "left", "right")
        for spelling in ("{}", "arrow{}", "{}arrow")
    },
    "return": "Enter",
    "esc": "Escape",
    "del": "Delete",
    "spacebar": "Space",
}
# Keys whose names, like any single character, are as likely to be meant as a button's label.
KEYS_LIKE_LABELS = _words("delete insert home end return up down left right")
