"""What the grammar makes of an instruction, before any page is looked at."""

import pytest

from surefoot.planners.direct.grammar import parse
from surefoot.planners.direct.tokens import MAX_CHARACTERS, NotPlain

NAMES = {"user", "first name"}


def meanings(command):
    """Each reading as a tuple: the action's type and fields, then the labels it involves."""
    for reading in command.readings:
        labels = [t.label.text for t in (reading.target, reading.to) if t and t.label]
        yield (reading.action.type, *reading.action.arguments.values(), *labels)


@pytest.mark.parametrize(
    ("instruction", "meaning"),
    [
        ("Click the login button", ("click", "login")),
        ("Please click on Log in.", ("click", "Log in")),
        ("TAP THE SAVE BUTTON!", ("click", "SAVE")),
        ("click Save, please", ("click", "Save")),
        ("click the link 'Help'", ("click", "Help")),
        ("click the button labelled save draft", ("click", "save draft")),
        ("Click Add to cart", ("click", "Add to cart")),
        ("Click Save and continue", ("click", "Save and continue")),
        ("Click Save and Next", ("click", "Save and Next")),
        ("Click No, thanks", ("click", "No, thanks")),
        ("Click Don’t save", ("click", "Don’t save")),
        ("click 'Yes, I'm sure'", ("click", "Yes, I'm sure")),
        ("Click On call", ("click", "On call")),
        ("In the Alice row, click Edit", ("click", "Edit")),
        ("double click on notes.txt", ("click", 2, "notes.txt")),
        ("Right-click Inbox", ("click", "right", "Inbox")),
        ("hover over Tools", ("hover", "Tools")),
        ("drag Paint fence to Done", ("drag", "Paint fence", "Done")),
        ("type “a, then click B” in Notes", ("type", "a, then click B", "Notes")),
        ("type ‘it’s’ into the Search box", ("type", "it’s", "Search")),
        ('type "He said "hi"" into Notes', ("type", 'He said "hi"', "Notes")),
        ('type " two\nlines " into Notes', ("type", " two\nlines ", "Notes")),
        ("fill Email with a@b.c.", ("type", "a@b.c", "Email")),
        ("Fill in Site with https://a.org/x?y=1,b.", ("type", "https://a.org/x?y=1,b", "Site")),
        ("enter -3.5 in Offset", ("type", "-3.5", "Offset")),
        ("Set Day to 2031-03-09.", ("type", "2031-03-09", "Day")),
        ("Enter {first name} as the First name", ("type", "{first name}", "First name")),
        ("In the Email field, type {user}", ("type", "{user}", "Email")),
        ("clear Notes", ("type", "", "Notes")),
        ("set Country to New Zealand", ("select", ["New Zealand"], "Country")),
        ("choose Trinidad and Tobago from Land", ("select", ["Trinidad and Tobago"], "Land")),
        ("select the 'L' option in the Size dropdown", ("select", ["L"], "Size")),
        ("select Express", ("check", True, "Express")),
        (
            "tick I agree to the terms and conditions",
            ("check", True, "I agree to the terms and conditions"),
        ),
        ("untick the Offers box", ("check", False, "Offers")),
        ("press enter", ("press", "Enter")),
        ("hit Ctrl + Shift + K", ("press", "Control+Shift+k")),
        ("press the down arrow key", ("press", "ArrowDown")),
        ("press Esc in the Search box", ("press", "Escape", "Search")),
        ("scroll down", ("scroll", "down")),
        ("scroll to the bottom of the page", ("scroll", "bottom")),
        ("scroll to Reviews", ("scroll", "Reviews")),
        ("upload receipt.txt to the Receipt field", ("upload", ["receipt.txt"], "Receipt")),
        ("go to example.com.", ("navigate", "example.com")),
        ("Open localhost:3000/a", ("navigate", "localhost:3000/a")),
        ("go back", ("back",)),
        ("Refresh the page", ("reload",)),
        ('wait for "all done"', ("wait", "all done", 15_000)),
        ("wait until Order placed appears", ("wait", "Order placed", 15_000)),
        ("wait for the 'Saved' message", ("wait", "Saved", 15_000)),
        ("wait 1.5 seconds", ("wait", 1500)),
        ("dismiss the dialog", ("dialog", False)),
        ("answer the prompt with 'Moor'", ("dialog", True, "Moor")),
    ],
)
def test_one_command(instruction, meaning):
    (command,) = parse(instruction, NAMES)
    assert not command.doubtful
    assert meaning in meanings(command)


@pytest.mark.parametrize(
    "instruction",
    [
        "click A then set B to 2 then reload",
        "click A, set B to 2, and then reload.",
        "click A,set B to 2;reload",
        "First, click A. Next, set B to 2. Finally, please reload!",
        "click A and after that set B to 2 and reload",
        "1. click A 2. set B to 2 3. reload",
        "1) click A 2) set B to 2. 3) reload",
        "1. click A\r\n2. set B to 2.\r\n\r\n3. reload\r\n",
        "\ufeff  - click A\n  - set B to 2\n  • reload",
        "Step 1: click A\nStep 2: set B to 2\nStep 3: reload",
    ],
)
def test_ways_to_join_commands(instruction):
    assert [command.text for command in parse(instruction)] == ["click A", "set B to 2", "reload"]


def test_a_second_field_borrows_the_verb():
    name, town = parse("fill Name with 'Ada' and Town with 'Oslo'")
    assert ("type", "Ada", "Name") in meanings(name)
    assert ("type", "Oslo", "Town") in meanings(town)


@pytest.mark.parametrize(
    "instruction",
    [
        "",
        "Search for products",
        "Fill out the contact form with test data",
        "type some test data into Name",
        "type Ada into Name",
        "type my e-mail address into Email",
        "type {unknown} into Name",
        "type 'never closed into Name",
        r'type "say \"hi\"" into Name',
        "Don't click Delete",
        "Click Save. Do not click Delete.",
        "If there is a banner, click Accept",
        "Can you click Save?",
        "Click the cheapest flight",
        "click it",
        "select all",
        "Click Save, then find the price",
        "Click Save, then Next, then click Done",
        "Click Save and then",
        "click 'Save' or 'Send'",
        "go to Settings",
        "open report.pdf",
        "open README.md",
        "go to example.com and tell me the title",
        "open example.com in a new tab",
        "wait for the results",
        "wait for Loading to disappear",
        "wait until 'Loading' is gone",
        "wait 90 seconds",
        "scroll down 500 pixels",
        "click A, " * 1001,
        "click " + "very " * 50 + "long",
        "type '" + "x" * MAX_CHARACTERS + "' into Name",
    ],
    ids=lambda text: text[:50],
)
def test_what_is_not_plain(instruction):
    with pytest.raises(NotPlain):
        parse(instruction, NAMES)


@pytest.mark.parametrize(
    "instruction",
    [
        "select Made in Italy in Origin",
        "drag Go to bed to Done",
        "1. Click Page 2. Click Save 2. Click Close",
    ],
)
def test_two_parses_are_refused(instruction):
    with pytest.raises(NotPlain, match="more than one way|unclear which"):
        parse(instruction)


@pytest.mark.parametrize(
    "instruction",
    [
        "Click Delete if it is there",
        "Click Delete, but don't confirm",
        "Click Save or Send",
        "Click Save?",
        "Click Add twice",
        "Click Save and tell me the price",
        "Click Save and summarise",
        "check that the total is 5",
        "click Edit in the row with the lowest price",
        "select any size from Size",
    ],
)
def test_words_that_only_a_page_can_vouch_for(instruction):
    (command,) = parse(instruction)
    assert command.doubtful


@pytest.mark.parametrize(
    ("instruction", "misreading"),
    [
        ("click Link account", "account"),
        ("click Close menu", "Close"),
        ("type 'x' into Last name", "name"),
        ("click Edit in the first row", "Edit"),
        ("click Delete for everyone", "Delete"),
    ],
)
def test_no_word_of_a_label_is_dropped(instruction, misreading):
    (command,) = parse(instruction)
    assert misreading not in [meaning[-1] for meaning in meanings(command)]
