"""The site policy as a pure function: no test here makes a connection."""

import ipaddress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.errors import ActionError, UsageError
from surefoot.safety.addresses import addresses_in
from surefoot.safety.sites import SitePolicy
from tests.support.safety import SEEDED

PUBLIC = "https://news.example/"


def allows(policy, url):
    try:
        policy.check(url)
    except ActionError:
        return False
    return True


@pytest.mark.parametrize(
    ("entry", "url"),
    [
        ("shop.example", "https://shop.example/basket?next=https://evil.example"),
        ("shop.example", "HTTP://SHOP.Example:8080"),
        ("  Shop.EXAMPLE ", "https://shop.example"),
        ("https://shop.example/basket", "https://shop.example/"),
        ("*.shop.example", "https://a.b.shop.example"),
        ("*.shop.example", "https://shop.example"),
        ("bücher.example", "https://xn--bcher-kva.example"),
        ("xn--bcher-kva.example", "https://BÜCHER.example"),
        ("shop.example:443", "https://shop.example"),
        ("[::1]:3000", "http://[0:0::1]:3000"),
    ],
)
def test_a_listed_host_passes_however_it_is_written(entry, url):
    assert allows(SitePolicy([entry], PUBLIC), url)


@pytest.mark.parametrize(
    "url",
    [
        "https://shop.example@evil.example/",
        "https://shop.example:443@evil.example/",
        "https://evil.example\\@shop.example/",
        "https://evil.example#@shop.example/",
        "https://evil.example/shop.example",
        "https://shop.example.evil.example/",
        "https://evilshop.example/",
        "https://evilcdn.example/",
        "https://sub.shop.example/",
        "https://EVIL.example/",
        "https://shop.example./",
        "https://shоp.example/",  # a Cyrillic o
        "https://shop.example%2eevil.example/",
        "https://shop.example。evil.example/",
        "https://shop.example\t.evil.example/",
        "https:evil.example",
        "https://api.example:8444/",
        "blob:https://shop.example/1",
        "ftp://shop.example/",
        "https://",
        "https://\ud800",
    ],
)
def test_look_alikes_do_not_pass(url):
    assert not allows(SitePolicy(["shop.example", "*.cdn.example", "api.example:8443"]), url)


def test_an_empty_list_allows_nothing():
    assert not allows(SitePolicy([], PUBLIC), PUBLIC)


@pytest.mark.parametrize(
    "entry", ["", "*", "a.example,b.example", "a b", "*shop.example", "a.*", 3]
)
def test_an_entry_that_is_no_host_is_the_callers_mistake(entry):
    with pytest.raises(UsageError, match="allowed_domains has .* not a host"):
        SitePolicy([entry])


def test_the_strict_form_needs_a_list():
    with pytest.raises(UsageError, match="allowed_domains"):
        SitePolicy(strict=True)


@pytest.mark.parametrize("start", [PUBLIC, "http://localhost:3000", "about:blank", "file:///a/b"])
@pytest.mark.parametrize(
    "url",
    [
        "file:///a/.env",
        " FiLe:///a/.env",
        "java\nscript:alert(1)",
        "data:text/html,hello",
        "chrome://settings",
        "about:settings",
        "view-source:https://news.example/",
        "devtools://devtools/",
    ],
)
def test_other_schemes_are_never_opened(start, url):
    with pytest.raises(ActionError, match="addresses are not allowed"):
        SitePolicy(None, start, f"Open {url}").check(url)


PRIVATE_HOSTS = """localhost LOCALHOST. app.localhost 127.0.0.1 127.1 2130706433 0x7f.1 017700000001
    ①②⑦.0.0.1 0.0.0.0 0 10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 169.254.1.1 [::1] [::] [fe80::1]
    [fd00::1] [fec0::1] [::ffff:10.0.0.1] [64:ff9b::10.0.0.1] router printer.local db.internal"""


@pytest.mark.parametrize("host", PRIVATE_HOSTS.split())
def test_only_a_task_that_began_in_private_reaches_private_addresses(host):
    with pytest.raises(ActionError, match="private address"):
        SitePolicy(None, PUBLIC).check(f"http://{host}/")
    assert allows(SitePolicy(None, "http://localhost:3000/"), f"http://{host}/")


def test_the_user_may_name_a_private_address():
    policy = SitePolicy(None, PUBLIC, "Copy it to localhost:3000, then to http://10.0.0.5/notes.")
    assert allows(policy, "http://localhost:3000/new")
    assert allows(policy, "http://10.0.0.5/")
    assert not allows(policy, "http://localhost:9222/")
    assert not allows(policy, "http://10.0.0.50/")
    assert allows(SitePolicy(["10.0.0.5"], PUBLIC), "http://10.0.0.5/")


def test_an_email_address_names_no_site():
    text = "At Shop.example/login, write to ann.lee@mail.example (see https://help.example/a)."
    assert addresses_in(text) == ["Shop.example/login", "https://help.example/a"]


def test_a_local_file_may_link_within_its_folder(tmp_path):
    folder = tmp_path / "my site"
    folder.mkdir()
    (folder / "link").symlink_to(tmp_path)
    policy = SitePolicy(None, (folder / "index.html").as_uri())
    assert policy.refusal(f"{folder.as_uri()}/pages/next.html?a#b") is None
    for tail in ("/../x", "/%2e%2e/x", "/..%2Fx", "/link/x", "2/x"):
        assert "outside the folder" in policy.refusal(folder.as_uri() + tail)


labels = st.text("abcxyz019-", min_size=1, max_size=8).map(lambda label: f"a{label}z")
tails = st.text("/\\?#@:.%2e ").map(lambda tail: tail.replace("e", "shop.example"))


@SEEDED
@given(labels, st.sampled_from(["", "shop.example@", "shop.example:1@", "shop.example."]), tails)
def test_nothing_around_an_unlisted_host_makes_it_pass(label, before, tail):
    policy = SitePolicy(["*.shop.example"])
    for separator in "/\\?#":
        assert not allows(policy, f"https://{before}{label}.example{separator}{tail}")
        assert allows(policy, f"https://{before}{label}.shop.example{separator}{tail}")


@SEEDED
@given(
    st.sampled_from(["127.0.0.0/8", "10.0.0.0/8", "192.168.0.0/16", "169.254.0.0/16"]).flatmap(
        lambda network: st.ip_addresses(network=network)
    )
)
def test_a_private_address_is_known_in_every_spelling(address):
    octal = ".".join(f"0{part:o}" for part in address.packed)
    mapped = ipaddress.IPv6Address(f"::ffff:{address}")
    for host in (address, f"{address}.", int(address), hex(int(address)), octal, f"[{mapped}]"):
        assert "private" in SitePolicy(None, PUBLIC).refusal(f"http://{host}/")


@SEEDED
@given(st.sampled_from(["", "http://", "file://", "https://["]), st.text())
def test_any_text_is_either_allowed_or_refused(prefix, text):
    policy = SitePolicy(["shop.invalid"], "file:///nowhere/index.html", text)
    assert not allows(policy, prefix + text)
    assert policy.refusal(f"file:///elsewhere/{text.replace('..', '')}")
