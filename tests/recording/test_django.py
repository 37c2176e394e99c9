from pathlib import Path

from benchmarks import replay


async def test_the_admin_flow_replays_with_other_values():
    """`measure` asserts that no model was called, and finds each user in the database."""
    with replay.django() as app:
        await replay.measure(app, Path("flow.json"), runs=1)

    text = Path("flow.json").read_text()
    assert "{user}" in text and "{password}" in text
    assert not [value for value in ("zoe", *replay.SECRETS.values()) if value in text.lower()]
