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
