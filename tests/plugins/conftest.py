import asyncio

import pytest

from tests.support.host import Host
from tests.support.loops import new_event_loop, pytest_asyncio_loop_factories  # noqa: F401


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    """A host that outlasts Hypothesis's examples, and the function that runs a coroutine on its loop."""
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        host = runner.run(Host(tmp_path_factory.mktemp("live") / "data").__aenter__())
        yield host, runner.run
        runner.run(host.__aexit__())


@pytest.fixture(scope="module")
def live_table(live):
    host, run = live
    return run(host.table()), run
