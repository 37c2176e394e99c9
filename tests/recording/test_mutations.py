import random

import pytest

from surefoot.testing import finish
from tests.recording.mutations import HARMFUL, LAYOUTS, Page, mutated
from tests.support.recording import click, type_

TASK = "Remove {name}, then store the note 'left' for the courier"
STEPS = [
    click("Remove", "Cato Finch"),
    type_("Note", "left", within="Delivery"),
    click("Save", "Delivery"),
    finish(),
]


@pytest.mark.parametrize("count", [60, pytest.param(500, marks=pytest.mark.slow)])
async def test_no_mutation_leads_to_a_wrong_action(stage, count):
    for layout in LAYOUTS:
        params = {"recording": f"{layout}.json", "variables": {"name": "Cato Finch"}}
        await stage.record(Page(layout).html(), TASK, STEPS, **params)

    wrong, missed, harmless = [], [], 0
    for seed in range(count):
        layout = LAYOUTS[seed % len(LAYOUTS)]
        page, name, changes = mutated(layout, random.Random(seed))
        params = {"recording": f"{layout}.json", "variables": {"name": name}}
        result = await stage.run(page.html(), TASK, **params)

        # Typing shows in the log only once the field is left.
        await stage.page.evaluate("document.activeElement.blur()")
        done, right = await stage.page.evaluate("log"), page.right_actions(name)
        story = (seed, layout, [change.__name__ for change in changes], done, result.message[:150])
        if done != right[: len(done)] or (result.completed and len(done) < len(STEPS) - 1):
            wrong.append(story)
        if not set(changes) & set(HARMFUL):
            harmless += 1
            missed += [] if result.completed else [story]

    print(f"{count} mutations: {len(wrong)} wrong; {harmless - len(missed)} of {harmless} replayed")
    assert wrong == []
    assert len(missed) <= 0.05 * harmless, missed
