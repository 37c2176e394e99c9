"""A page as data, seeded changes to it, and what a careful person would do on the result."""

import copy
from dataclasses import dataclass, field
from html import escape

NAMES = ["Ada Pell", "Bram Oake", "Cato Finch", "Dara Voss", "Edda Lund", "Finn Roe", "Gro Vik"]
TOWNS = ["Oslo", "Bergen", "Tromsø"]
STYLES = [
    "",
    "body { font: 22px serif } button { padding: 14px; border-radius: 9px }",
    "main { display: flex; flex-direction: column-reverse }",
    "main { display: grid; grid-template-columns: 1fr 1fr } button { text-transform: uppercase }",
    ".item { display: flex; gap: 1em } .item * { margin: 0 }",
    "body { background: #111; color: #eee; padding-top: 900px }",
]
LAYOUTS = ("table", "cards", "list")


@dataclass
class Row:
    id: str
    name: str
    town: str
    label: str | None = "Remove"
    manager: str = "Nobody"


@dataclass
class Box:
    id: str
    legend: str
    field: str | None = "Note"
    button: str | None = "Save"


@dataclass
class Page:
    layout: str
    rows: list = field(
        default_factory=lambda: [Row(f"r{i}", n, TOWNS[i % 3]) for i, n in enumerate(NAMES[:5])]
    )
    boxes: list = field(default_factory=lambda: [Box("b", "Billing"), Box("d", "Delivery")])
    depth: int = 0
    style: str = ""
    salt: int = 0
    form_first: bool = False
    button_first: bool = False

    def html(self):
        items = "".join(map(self._row, self.rows))
        shell = {"table": "<table>{}</table>", "cards": "<div>{}</div>", "list": "<ul>{}</ul>"}
        parts = [
            f"<section><h2>Members</h2>{shell[self.layout].format(items)}</section>",
            f"<section><h2>Notes</h2>{''.join(map(self._box, self.boxes))}</section>",
        ]
        body = "".join(map(self._wrap, reversed(parts) if self.form_first else parts))
        return f"<style>{self.style}</style><h1>Club</h1><main>{body}</main>"

    def _wrap(self, html, tag="div"):
        return f'<{tag} class="w{self.salt}">' * self.depth + html + f"</{tag}>" * self.depth

    def _button(self, label, deed, message):
        button = f"""<button class="c{self.salt}" onclick="did('{deed}', '{message}')">"""
        return self._wrap(f"{button}{self._wrap(label, 'span')}</button>") if label else ""

    def _row(self, row):
        texts = [self._wrap(escape(text), "span") for text in (row.name, row.town, row.manager)]
        button = self._button(row.label, row.id, "Member removed.")
        if self.layout == "table":
            parts, box = [f"<td>{text}</td>" for text in texts], "tr"
            button = f"<td>{button}</td>"
        else:
            parts = [f"<h3>{texts[0]}</h3>", *(f"<p>{text}</p>" for text in texts[1:])]
            box = "div" if self.layout == "cards" else "li"
        inner = "".join([button, *parts] if self.button_first else [*parts, button])
        kind = "" if box == "tr" else ' class="item"'
        return f'<{box}{kind} id="{row.id}-{self.salt}">{inner}</{box}>'

    def _box(self, box):
        entry = f"""<label>{box.field} <input onchange="did('{box.id}=' + value)"></label>"""
        return self._wrap(
            f"<fieldset><legend>{box.legend}</legend>{self._wrap(entry) if box.field else ''}"
            f"{self._button(box.button, f'{box.id}!', 'Note saved.')}</fieldset>"
        )

    def right_actions(self, name):
        """Everything that may be done, in order. It ends where the page leaves a doubt."""
        rows = [row for row in self.rows if row.name == name and row.label == "Remove"]
        if len(rows) != 1:
            return []
        boxes = [box for box in self.boxes if box.legend == "Delivery"]
        fields = [box for box in boxes if box.field == "Note"]
        buttons = [box for box in boxes if box.button == "Save"]
        if len(fields) != 1:
            return [rows[0].id]
        saving = [f"{buttons[0].id}!"] if len(buttons) == 1 else []
        return [rows[0].id, f"{fields[0].id}=left", *saving]


def wrap(page, rng, row):
    page.depth = rng.randint(1, 3)


def restyle(page, rng, row):
    page.style, page.salt = rng.choice(STYLES), rng.randrange(1, 10**6)


def reorder(page, rng, row):
    rng.shuffle(page.rows)
    rng.shuffle(page.boxes)
    page.form_first, page.button_first = rng.random() < 0.5, rng.random() < 0.3


def insert(page, rng, row):
    names = [*NAMES[5:], f"{row.name} Jr", f"Old {row.name}", row.name.split()[0]]
    for name in rng.sample(names, rng.randint(1, 3)):
        new = Row(f"n{rng.randrange(10**6)}", name, row.town)
        page.rows.insert(rng.randint(0, len(page.rows)), new)


def rename(page, rng, row):
    box = next(box for box in page.boxes if box.id == "d")
    thing, name, text = rng.choice(
        [
            (row, "name", f"{row.name}-Berg"),
            (row, "label", "Remove all"),
            (box, "legend", "Returns"),
            (box, "field", "Note to courier"),
            (box, "button", "Save as default"),
        ]
    )
    setattr(thing, name, text)


def remove(page, rng, row):
    box = next(box for box in page.boxes if box.id == "d")
    others = [other for other in page.rows if other is not row]
    match rng.randrange(7):
        case 0:
            page.rows = others
        case 1:
            page.rows = [rng.choice(others)]
        case 2:
            row.label = None
        case 3:
            page.rows, row.label = rng.sample([row, rng.choice(others)], 2), None
        case 4:
            page.rows, rng.choice(others).manager = others, row.name
        case 5:
            page.boxes.remove(box)
        case 6:
            setattr(box, rng.choice(["field", "button"]), None)


def duplicate(page, rng, row):
    things, thing = rng.choice([(page.rows, row), (page.boxes, Box("d", "Delivery"))])
    twin = copy.copy(thing)
    twin.id = "twin"
    things.insert(rng.randint(0, len(things)), twin)


HARMLESS = (wrap, restyle, reorder, insert)
HARMFUL = (rename, remove, duplicate)


def mutated(layout, rng):
    """A changed page, the name to look for on it, and the changes."""
    page = Page(layout)
    row = rng.choice(page.rows)
    name = row.name
    changes = rng.sample(HARMLESS, rng.randint(1, 3))
    changes += [rng.choice(HARMFUL)] if rng.random() < 0.5 else []
    for change in changes:
        change(page, rng, row)
    return page, name, changes
