import base64
import html
import json
import unicodedata
from urllib.parse import quote, quote_plus

import pyotp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.errors import ActionError, UsageError
from surefoot.safety.secrets import Secret, Vault
from tests.support.safety import SEEDED

VALUE = 'Tr0ub4dor &é/"3<%41😀'
SEED = "JBSWY3DPEHPK3PXP"
ENCODINGS = {
    "plain": str,
    "upper": str.upper,
    "lower": str.lower,
    "url": lambda value: quote(value, safe=""),
    "form": quote_plus,
    "url twice": lambda value: quote(quote_plus(value)),
    "every byte": lambda value: "".join(f"%{byte:02x}" for byte in value.encode()),
    "html": html.escape,
    "html numbers": lambda value: "".join(f"&#{ord(character)};" for character in value),
    "json": lambda value: json.dumps(value)[1:-1],
    "json in a url": lambda value: quote(json.dumps(value)[1:-1]),
    "base64": lambda value: base64.b64encode(value.encode()).decode(),
    "base64 in a url": lambda value: quote(base64.b64encode(value.encode())),
    "base64url": lambda value: base64.urlsafe_b64encode(value.encode()).decode(),
    "hex": lambda value: value.encode().hex(),
    "decomposed": lambda value: unicodedata.normalize("NFD", value),
    "wrong charset": lambda value: value.encode().decode("cp1252", "replace"),
    "other spaces": lambda value: value.replace(" ", "\n\xa0"),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_echo_is_replaced_by_its_placeholder(encoding):
    text = f"İ %20 ({ENCODINGS[encoding](VALUE)}) &amp; after"
    assert Vault({"password": VALUE}).redact(text) == "İ %20 ({password}) &amp; after"


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_base64_is_found_inside_a_longer_message(user):
    header = base64.b64encode(f"{user}:{VALUE}!!".encode()).decode()
    before, after = Vault({"password": VALUE}).redact(header).split("{password}")
    assert len(before) <= 6 and len(after) <= 6


@pytest.mark.parametrize(
    ("value", "text", "expected"),
    [
        (VALUE, "Hello Tr0u…", "Hello {s}…"),
        (VALUE, "?q=Tr0ub4dor+%2...", "?q={s}+%2..."),
        (VALUE, "Hello Tr0ub4dor", "Hello {s}"),
        ("hunter2-secret", "…cret and more", "…{s} and more"),
        ("4111111111111111", "4111 1111-1111 1111", "{s}"),
        ("Zq7x/Wm3p<Jt5", "Zq7x_Wm3p_Jt5.txt", "{s}.txt"),
        ("Blåbær-syltetøy9", "Bl?b?r-syltet?y9", "{s}"),
        ("4821", "4 8 2 1", "{s}"),
        ("4821", "| 4 | 8 | 2 | 1 |", "| {s} |"),
        ("123", "CVC 123, order 41234", "CVC {s}, order 41234"),
        ("+++", "a +++ b", "a {s} b"),
    ],
)
def test_a_value_that_was_cut_or_spaced_is_found(value, text, expected):
    assert Vault({"s": value}).redact(text) == expected


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("password123", "Password: forgot your password?"),
        ("ann@a-long-company.example", "bob@a-long-company.example"),
        ("admin", "read mind"),
        ("cat", "location"),
        ("pass", "Typed {password}"),
    ],
)
def test_text_that_only_resembles_a_secret_is_kept(value, text):
    assert Vault({"password": value}).redact(text) == text


def test_the_longer_of_two_overlapping_secrets_is_hidden_whole():
    vault = Vault({"user": "annlee", "password": "annlee!2024"})
    assert vault.redact("annlee / annlee!2024") == "{user} / {password}"
    assert vault.spans("😀 annlee!2024") == [(2, 13)]


def test_data_keeps_its_shape():
    vault = Vault({"user": "admin", "token": "tok_8f3a91bc", "pin": "4821"})
    data = {"is_admin": True, "tok_8f3a91bc": ("admin", [4821, 7, None])}
    assert vault.redact_data(data) == {"is_admin": True, "{token}": ("{user}", ["{pin}", 7, None])}


values = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"], exclude_characters="{}"),
    max_size=12,
).map(lambda middle: f"k7Q{middle}9zW")
prose = st.text("abc XYZ.,/=%&;\\\n", max_size=20)


@SEEDED
@given(values, st.sampled_from(list(ENCODINGS)), prose, prose)
def test_any_value_is_hidden_in_any_encoding(value, encoding, before, after):
    vault = Vault({"s": value})
    redacted = vault.redact(f"{before}({ENCODINGS[encoding](value)}){after}")
    assert redacted == f"{before}({{s}}){after}"
    assert vault.redact(redacted) == redacted


@SEEDED
@given(st.text("abcdefXYZ0123456789!&/é", min_size=8, max_size=80), st.data())
def test_any_cut_value_is_hidden(value, data):
    size = data.draw(st.integers(4, len(value)))
    vault = Vault({"s": value})
    assert vault.redact(f"= {value[:size]}…") == "= {s}…"
    assert vault.redact(f"…{value[-size:]} =") == "…{s} ="


@pytest.mark.parametrize(
    ("home", "frame", "typed"),
    [
        ("https://shop.com/login", "https://shop.com", True),
        ("https://www.shop.com", "https://login.shop.com", True),
        ("https://app.shop.co.uk", "https://www.shop.co.uk", True),
        ("shop.com", "https://shop.com:8443", True),
        ("http://localhost:3000", "http://localhost:4000", True),
        ("file:///site/index.html", "file://", True),
        ("https://shop.com", "http://shop.com", False),
        ("https://shop.com", "https://evilshop.com", False),
        ("https://shop.com", "https://shop.com.evil.com", False),
        ("https://acme.helpdesk.com", "https://evil.helpdesk.com", False),
        ("https://ann.github.io", "https://evil.github.io", False),
        ("https://github.io", "https://evil.github.io", False),
        ("http://127.0.0.1:3000", "http://localhost:3000", False),
        ("https://shop.com", "null", False),
        ("https://shop.com", "about:srcdoc", False),
        ("https://shop.com", "file://", False),
        ("file:///site/index.html", "https://shop.com", False),
        ("about:blank", "https://shop.com", False),
    ],
)
def test_a_secret_belongs_to_the_site_that_the_user_opened(home, frame, typed):
    vault = Vault({"password": VALUE, "unused": "other"}, [home])
    if typed:
        assert vault.values_for("{password} {x}", frame) == {"password": VALUE}
    else:
        with pytest.raises(ActionError, match="was not typed"):
            vault.values_for("{password}", frame)


def test_domains_replace_the_default_site():
    vault = Vault({"password": Secret(VALUE, ["*.sso.example"])}, ["https://shop.example"])
    assert vault.values_for("{password}", "https://eu.sso.example") == {"password": VALUE}
    with pytest.raises(ActionError, match="--secret password@shop.example"):
        vault.values_for("{password}", "https://shop.example")


@pytest.mark.filterwarnings("ignore:Loaded a 80-bit")
@pytest.mark.parametrize("seed", [SEED, "jbsw y3dp ehpk 3pxp", f"otpauth://totp/a?secret={SEED}"])
def test_a_one_time_code_is_current_and_hidden_like_its_seed(seed):
    secrets = {"code": Secret.totp(seed)}
    code = Vault(secrets, ["shop.example"]).values_for("{code}", "https://shop.example")["code"]
    assert pyotp.TOTP(SEED).verify(code, valid_window=1)
    assert Vault(secrets).redact(f"{code[:3]} {code[3:]}, {SEED}") == "{code}, {code}"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Vault({"password": ""}), "'password'.* is empty"),
        (lambda: Vault({"password": None}), "'password'.* is NoneType"),
        (lambda: Vault({"{password}": VALUE}), "cannot name a secret"),
        (lambda: Secret(VALUE, ["a b"]), "not a host"),
        (lambda: Secret.totp(VALUE), "base32"),
    ],
)
def test_mistakes_are_named_without_the_value(make, message):
    with pytest.raises(UsageError, match=message) as caught:
        make()
    assert "Tr0ub" not in str(caught.value)


def test_printing_a_secret_shows_no_value():
    assert f"{Secret(VALUE, ['a.example'])} {Secret.totp(SEED)!r}" == (
        "Secret(…, domains=['a.example']) Secret(…)"
    )
