from itertools import pairwise

from surefoot.actions.outcome import Outcome
from surefoot.models.prompt import CACHE_POINT, text_of
from surefoot.planners.base import Plan, StepReport
from surefoot.planners.dom.history import History
from surefoot.results import Action, AgentAction, AgentOutput
from surefoot.safety.secrets import Vault
from surefoot.view.elements import View

CLICK = Action(type="click", ref=1)


def step(idx, *messages, memory="", page="Inbox"):
    output = AgentOutput(next_goal=f"Goal {idx}", memory=memory, actions=[CLICK])
    outcomes = [Outcome(CLICK, True, text, AgentAction(type="click")) for text in messages]
    view = View("", f"https://example.com/{page}", page)
    return StepReport(idx, Plan(output, "model", view), outcomes)


def run(steps):
    """The history as each following request has it."""
    history, requests = History(str), []
    for each in steps:
        history.add_step(each)
        requests.append(history.parts())
        history.mark_read()
    return requests


def test_a_step_names_its_page_when_that_changes():
    steps = [
        step(0, "click A: ok"),
        step(1, "Opened B.", memory="B is 2"),
        step(2, "Sent.", page="X"),
    ]
    assert text_of(run(steps)[-1]).splitlines() == [
        'Step 1 on "Inbox" https://example.com/Inbox: Goal 0',
        "- click A: ok",
        "Step 2: Goal 1",
        "Memory: B is 2",
        "- click: Opened B.",
        'Step 3 on "X" https://example.com/X: Goal 2',
        "- click: Sent.",
    ]


def test_it_is_bounded_compacted_rarely_and_keeps_memory():
    steps = [
        step(i, f'Clicked link "Mail {i}".' * 3, memory=f"Mail {i} is red") for i in range(200)
    ]
    texts = [text_of(parts) for parts in run(steps)]
    assert 1 <= sum(not after.startswith(before) for before, after in pairwise(texts)) <= 4
    assert max(map(len, texts)) < 16_000
    assert all(f"Mail {i} is red" in texts[-1] for i in range(200))


def test_a_model_that_writes_too_much_is_bounded_and_told():
    steps = [step(i, *["x" * 290] * 10, memory=f"{i} " * 3000) for i in range(200)]
    texts = [text_of(parts) for parts in run(steps)]
    assert max(map(len, texts)) < 25_000
    assert "oldest memory no longer fits" in texts[-1]


def test_each_request_has_a_cache_point_where_the_one_before_ended():
    for before, after in pairwise(run(step(i, "Clicked.") for i in range(5))):
        assert before[-1] is CACHE_POINT and after[-1] is CACHE_POINT
        assert text_of(after[: after.index(CACHE_POINT)]) == text_of(before)


def test_long_results_are_shown_in_full_once_and_share_their_room():
    found = "Found:\n" + "\n".join(f"match {i}" for i in range(200))
    first, second = run([step(0, "y" * 100_000, found), step(1, "Clicked.")])
    assert "> match 199" in text_of(first) and "more characters were left out" in text_of(first)
    assert len(text_of(first)) < 42_000
    assert "match 0" in text_of(second) and "match 199" not in text_of(second)


def test_a_secret_is_taken_out_before_a_line_is_cut():
    history = History(Vault({"pin": "correct-horse-battery"}).redact)
    history.add_step(step(0, "x" * 280 + " correct-horse-battery" + " y" * 50))
    assert "correct" not in text_of(history.parts())
