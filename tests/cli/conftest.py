import pytest

from tests.support.command import Command


@pytest.fixture
def bridge(tmp_path):
    """The command, on an empty data folder."""
    return Command(tmp_path / "my data")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The command, on a folder whose demo campaign is being served. Many tests share it."""
    command = Command(tmp_path_factory.mktemp("demo") / "my data")
    with command.serving() as command.server:
        yield command
