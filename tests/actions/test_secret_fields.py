"""Nobody can see what a password field holds, so it must hold what was typed."""

from surefoot import Agent

FIELDS = """<input type=password title=Short maxlength=8> <input title=Plain maxlength=8>
    <input type=password title=Upper oninput="value = value.toUpperCase()">
    <input type=password title=Trim oninput="value = value.trim()">
    <input type=password title=Whole>
    <input title=User oninput="value = value.toLowerCase().replace(' ', '')">
    <input title=Card autocomplete=cc-number
        oninput="value = value.replace(/\\D/g, '').replace(/(\\d{4})(?=\\d)/g, '$1 ')">"""


async def test_a_secret_that_is_cut_or_changed_fails_and_is_not_shown(visit):
    page = await visit(FIELDS)
    for label, value, kept in [
        ("Short", "Zq7xKv9Wm3", False),
        ("Short", "Zq7xKv9W!?", False),
        ("Plain", "Zq7xKv9W!?", False),
        ("Upper", "Zq7xKv9W", False),
        ("Trim", "Zq7x Kv9W", False),
        ("Whole", "Zq7x Kv9W!?", True),
        ("User", "Zq7x Kv9W@example.com", True),
        ("Card", "4111-1111-1111-1111", True),
    ]:
        result = await Agent(page, secrets={"key": value}).execute(f"type {{key}} into {label}")
        assert result.completed == kept, (label, value, result.message)
        assert "zq7x" not in result.model_dump_json().lower()
