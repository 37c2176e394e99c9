"""The same names as `surefoot`, without `await`, on Playwright's sync pages."""

from surefoot import *  # noqa: F403
from surefoot import __all__ as __all__
from surefoot.sync_api.facades import (  # type: ignore[assignment]  # noqa: F401
    Agent,
    Browser,
    Page,
    Task,
    run_batch,
)
