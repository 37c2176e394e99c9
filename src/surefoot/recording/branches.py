"""Which variables a variant leaves free, and which decide whether it applies."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from surefoot.recording.format import Answer, Step, Variant
from surefoot.recording.patterns import values_in
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import FLAGS

VALUE_FIELDS = ("text", "options", "files", "url", "instruction", "next_page")


def sort_variables(
    variant: Variant, fresh: list[tuple[Step, bool]], pinned: Collection[str], values: Values
) -> None:
    """A variable is free only if it was used, and every trace of its value is its name.

    `fresh` has the steps that this run made, each with whether it is a custom action.
    """
    traced = set(pinned)
    for step, custom in fresh:
        entered = list(texts_in(value_fields(step, custom=custom)))
        traced.update(*map(values.left_in, [*entered, *_aims(step)]))
        traced.update(*map(values.pieces_in, entered if step.action == "type" or custom else ()))
    uses = [text for step in variant.steps for text in (*texts_in(step.arguments), *_aims(step))]
    variant.secrets = sorted(values.vault.mentions("\n".join(uses)))
    if variant.ending and not any(step.submits for step in variant.steps):
        uses += _labels(variant.ending.output or variant.ending.message)

    used = values.names_in("\n".join(uses))
    start = values_in(values.start_url)
    variant.when, variant.variables, variant.in_start_url = {}, [], []
    for name, value in sorted(values.variables.items()):
        # "1" may be in the address by chance, unless the task has no other use for it.
        by_chance = value.lower() in FLAGS and name in values.names_in(values.instruction)
        opens = value in start and not by_chance
        if name in traced or not value.strip() or not (name in used or opens):
            variant.when[name] = values.vault.redact(value.strip())
        else:
            (variant.variables if name in used else variant.in_start_url).append(name)


def value_fields(step: Step, *, custom: bool) -> dict[str, Any]:
    return {key: value for key, value in step.arguments.items() if custom or key in VALUE_FIELDS}


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _aims(step: Step) -> Iterator[str]:
    for target in filter(None, [step.target, step.to]):
        yield from (target.label, target.section, *target.row)


def _labels(answer: Answer) -> Iterator[str]:
    yield from (f"{read.label} {read.text}" for reads in answer.reads for read in reads)
    for field in (answer.fields or {}).values():
        yield from _labels(field)
