"""Addresses as people write them. No browser is started."""

import pytest

from surefoot import UsageError
from surefoot.browser.address import to_url


@pytest.mark.parametrize(
    "path", ["nofolder/shop.html", r"nofolder\shop.html", "shop.html", "./shop"]
)
def test_a_missing_file_is_not_taken_for_a_host(path):
    with pytest.raises(UsageError, match="There is no file"):
        to_url(path)


def test_a_page_on_a_bare_host_is_not_taken_for_a_file():
    assert to_url("shop.test/a.html") == "https://shop.test/a.html"
    assert to_url("localhost/a.html") == "http://localhost/a.html"
    assert to_url("shop:8000/a.html") == "http://shop:8000/a.html"
