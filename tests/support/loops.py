"""The event loop of the tests that are about the rules, where it makes no difference which loop runs them.

It is uvloop where there is one, as in `vtt-bridge serve`, since that takes less time. Other tests keep asyncio's own.
"""

import asyncio

import pytest

try:
    import uvloop
except ImportError:
    uvloop = None


def new_event_loop():
    loop = (uvloop or asyncio).new_event_loop()
    loop.set_exception_handler(_stop_on_timeout)
    return loop


def _stop_on_timeout(loop, context):
    """pytest-timeout raises from a signal handler. uvloop would only log that, and let the test run on."""
    loop.default_exception_handler(context)
    if isinstance(context.get("exception"), pytest.fail.Exception):
        loop.stop()


@pytest.hookimpl(optionalhook=True)
def pytest_asyncio_loop_factories():
    """A conftest.py imports this to choose the loop for its folder."""
    return {"fastest": new_event_loop}
