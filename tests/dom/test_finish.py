from datetime import date
from typing import Annotated, Literal

import jsonschema
import pytest
from pydantic import BaseModel, ConfigDict, Field

from surefoot.actions.registry import Registry
from surefoot.errors import ActionError, UsageError
from surefoot.planners.dom.schema import step_schema
from surefoot.planners.finish import OutputSchema, finish_action
from surefoot.results import Action


class Book(BaseModel):
    model_config = ConfigDict(strict=True)
    title: str = Field(description="As on the cover")
    default: date | None = None


class Shelf(BaseModel):
    books: list[Book]
    shelves: list["Shelf"] = []


class Cat(BaseModel):
    kind: Literal["cat"]


class Dog(BaseModel):
    kind: Literal["dog"]


TREE = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "definitions": {"a/b": {"type": "integer"}},
    "type": "object",
    "properties": {"n": {"$ref": "#/definitions/a~1b"}, "more": {"items": {"$ref": "#"}}},
}


def finish(schema, **fields):
    return finish_action(OutputSchema(schema)).validate(Action(type="finish", **fields))


@pytest.mark.parametrize(
    ("schema", "given", "expected"),
    [
        (Book, {"title": "A", "default": "2026-01-02"}, Book(title="A", default=date(2026, 1, 2))),
        (Book, '{"title": "A"}', Book(title="A")),
        (list[int], [1, "2"], [1, 2]),
        (str, "[1]", "[1]"),
        (int | None, None, None),
        (bool, False, False),
        (TREE, {"n": 1}, {"n": 1}),
        (None, {"a": "é"}, '{"a":"é"}'),
        (None, None, None),
    ],
)
def test_the_output_becomes_the_users_type(schema, given, expected):
    assert finish(schema, success=True, output=given)["output"] == expected


@pytest.mark.parametrize(
    ("schema", "given", "problem"),
    [
        (Shelf, {"books": [{}]}, "output.books.0.title: Field required"),
        (Shelf, None, "output: "),
        (TREE, {"more": [{"n": "x"}]}, "output.more.0.n: 'x' is not of type 'integer'"),
        ({"type": "string", "format": "date"}, "soon", "not a 'date'"),
    ],
)
def test_a_misfit_is_named(schema, given, problem):
    with pytest.raises(ActionError, match=problem):
        finish(schema, success=True, output=given)


def test_giving_up_needs_no_output_and_success_is_never_assumed():
    assert finish(Book, success="false") == {"success": False, "message": "", "output": None}
    with pytest.raises(ActionError, match="true or false"):
        finish(None, message="Done")


@pytest.mark.parametrize(
    ("schema", "advice"),
    [
        ("Book", "must be a Pydantic model"),
        (Book(title="A"), "must be a Pydantic model"),
        (Registry, "must be a Pydantic model"),
        ({"type": "text"}, "not a valid JSON Schema"),
        ({"name": str}, "not a valid JSON Schema"),
        ({"name": "string"}, "no JSON Schema"),
        ({"$ref": "other.json"}, "not inside it"),
    ],
)
def test_an_unusable_schema_is_refused(schema, advice):
    with pytest.raises(UsageError, match=advice):
        OutputSchema(schema)


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        (Shelf, {"books": [], "shelves": [{"books": [{"title": "A"}]}]}, {"books": [{"title": 1}]}),
        (TREE, {"more": [{"n": 1}]}, {"more": [{"n": "x"}]}),
        (Annotated[Cat | Dog, Field(discriminator="kind")], {"kind": "dog"}, {"kind": "cow"}),
    ],
)
def test_users_schemas_mean_the_same_inside_ours(schema, good, bad):
    def lend(book: type("Book", (BaseModel,), {"__annotations__": {"isbn": int}})):
        """Lend a book. Its model has the name of another."""

    step = step_schema(Registry([lend, finish_action(OutputSchema(schema))]))
    checker = jsonschema.Draft202012Validator(step)

    def fits(**action):
        return checker.is_valid({"thoughts": "", "actions": [action]})

    assert fits(type="finish", success=True, message="", output=good)
    assert not fits(type="finish", success=True, message="", output=bad)
    assert fits(type="lend", book={"isbn": 1})
    assert not fits(type="lend", book={"title": "A"})
