"""Seeded properties of the grammar."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot.planners.direct.grammar import parse
from surefoot.planners.direct.tokens import NotPlain

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

KEYWORDS = """click press type fill select check set scroll wait drag upload go open for to into in
with from on the second last button link field row and then please next if not , . ; ? ' " “ ” 1. 2.
- Save Alice Enter 7 a@b.c example.com {user} {other} 'x' "" dialog accept key down"""
soup = st.lists(st.sampled_from(["\n", *KEYWORDS.split()]), max_size=12).map(" ".join)
texts = st.one_of(st.text(), soup).filter(lambda text: not set(text) & set('"“”'))
labels = st.lists(
    st.sampled_from(["Red", "Fox", "Cart", "Åse", "名前", "42"]), min_size=1, max_size=3
).map(" ".join)
FORMS = ["click {}", "tick {}", "hover over {}", "type 'a, b' into {}", "select Blue from {}"]
commands = st.builds(str.format, st.sampled_from(FORMS), labels)
joiners = st.sampled_from([" and ", ", ", " then ", ", and then ", ". ", "; ", "\n", "\n- "])


@seeded
@given(st.one_of(st.text(), soup, soup.map("click {}".format)))
def test_any_text_gives_commands_taken_from_it_or_is_not_plain(instruction):
    with suppress(NotPlain):
        for command in parse(instruction, {"user"}):
            assert command.readings
            assert command.text in instruction


@seeded
@given(texts)
def test_quoted_text_is_typed_as_it_is_and_never_becomes_a_command(text):
    (command,) = parse(f'type "{text}" into Notes')
    assert [reading.action.arguments for reading in command.readings] == [{"text": text}]


@seeded
@given(st.lists(st.tuples(commands, joiners), min_size=1, max_size=5))
def test_joined_commands_come_apart_again(parts):
    instruction = "".join(command + joiner for command, joiner in parts[:-1]) + parts[-1][0]
    assert [command.text for command in parse(instruction)] == [command for command, _ in parts]


@seeded
@given(
    st.lists(commands, min_size=1, max_size=3),
    joiners,
    st.sampled_from(["if it is red", "do not click Pay", "what is the total?", "buy the cheapest"]),
    st.integers(0, 3),
)
def test_one_open_ended_part_is_never_passed_over(parts, joiner, stray, position):
    parts.insert(position, stray)
    with suppress(NotPlain):
        assert any(command.doubtful for command in parse(joiner.join(parts)))


@seeded
@given(
    st.lists(
        st.sampled_from(["my", "name", "some", "data", "Ada", "today"]), min_size=1, max_size=4
    )
)
def test_bare_words_are_never_typed(words):
    for form in ("type {} into Name", "fill Name with {}", "enter {}"):
        with pytest.raises(NotPlain):
            parse(form.format(" ".join(words)))
