import pytest

from tests.plugins.combat.arena import Arena


@pytest.fixture
async def arena(host):
    return await Arena.open(host)
