import gc
import os
import tempfile
from pathlib import Path

import pytest

from tests.support.host import Host
from tests.support.postgres import Postgres
from tests.support.whole_run import Guard, is_whole

ON_DISK = ("tests/crashes/", "tests/store/")
"""The tests whose writes should take as long as a disk makes them, even if the temporary folder is in memory."""
LONG = (
    "tests/app/",
    "tests/secrets/test_two_games.py",
    "tests/fuzz/test_params.py::test_every_method",
    "tests/test_benchmark.py::test_a_quick_run",
    "tests/test_benchmark.py::test_a_run_against",
    "tests/test_install.py",
)


@pytest.fixture
def tmp_path(tmp_path, request):
    """pytest's own, except that the tests in `ON_DISK` get one in VTT_BRIDGE_TEST_DISK, if that is set."""
    disk = os.environ.get("VTT_BRIDGE_TEST_DISK")
    if disk and request.node.nodeid.startswith(ON_DISK):
        with tempfile.TemporaryDirectory(dir=disk) as folder:
            yield Path(folder).resolve()
    else:
        yield tmp_path


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture
def database(request):
    """None stands for SQLite. A test that is marked `both_stores` also runs on PostgreSQL."""
    return request.getfixturevalue("postgres").new_database() if getattr(request, "param", "") == "postgres" else None


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_stores") and "database" in metafunc.fixturenames:
        metafunc.parametrize("database", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
async def host(tmp_path, database):
    async with Host(tmp_path / "data", database=database) as running:
        yield running


@pytest.fixture
async def table(host):
    """A campaign with an empty `campaign.toml`. For any other, use `await host.table(toml, plugins)`."""
    return await host.table()


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """A whole run uses every core, unless `-n` says otherwise."""
    if is_whole(config) and config.getoption("numprocesses", 0) is None and not hasattr(config, "workerinput"):
        # One more than there are cores, since tests also wait on disks, browsers and timers.
        config.option.numprocesses = min((os.cpu_count() or 1) + 1, 8)
        # Neighbouring tests stay together, and so share fixtures, until a worker has nothing left to do.
        config.option.dist = "worksteal"
    return (yield)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Start each worker's share with some of the `LONG` tests, since one that ran last would leave a core idle."""
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    long = [item for item in items if item.nodeid.startswith(LONG)]
    share = -(-len(items) // workers)
    items[:] = [item for item in items if item not in long]
    for worker in range(workers):
        items[worker * share : worker * share] = long[worker::workers]


def pytest_collection_finish():
    gc.freeze()


def pytest_configure(config):
    # As in a server, and so is the freeze. Left alone, the collector keeps going through all that was imported.
    gc.set_threshold(50_000, 10, 10)
    config.addinivalue_line("markers", "both_stores: runs on SQLite and on PostgreSQL")
    if is_whole(config):
        config.pluginmanager.register(Guard(config))
