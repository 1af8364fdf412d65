import pytest

from tests.support.host import Host


@pytest.fixture
async def host(tmp_path):
    async with Host(tmp_path / "data") as running:
        yield running


@pytest.fixture
async def table(host):
    """A campaign with an empty `campaign.toml`. For any other, use `await host.table(toml, plugins)`."""
    return await host.table()


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """A test marked `last` judges the whole run, so it goes at the end, and only when nothing was left out."""
    collected = len(items)
    yield
    items.sort(key=lambda item: item.get_closest_marker("last") is not None)
    if config.args != config.getini("testpaths") or len(items) != collected:
        for item in items:
            if item.get_closest_marker("last"):
                item.add_marker(pytest.mark.skip(reason="only part of the suite was run"))
