"""The `table` fixture. pytest loads this wherever vtt-bridge is installed, so it imports the rest only when used."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from vtt_bridge.testing import Table


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "campaign(toml, files): the campaign.toml and plugin files for `table`")


@pytest.fixture
def table(request: pytest.FixtureRequest, tmp_path: Path) -> "Table":
    """A table in memory. It plays by the test's `campaign` mark, or else by the campaign that the test file is in."""
    from vtt_bridge.host.config import CONFIG, PLUGINS
    from vtt_bridge.testing import Table

    mark = request.node.get_closest_marker("campaign")
    home = next((folder for folder in request.path.parents if (folder / CONFIG).exists()), None)
    if home and mark is None:
        return Table(home)
    given = {**dict(zip(("toml", "files"), mark.args, strict=False)), **mark.kwargs} if mark else {}
    (tmp_path / PLUGINS).mkdir()
    (tmp_path / CONFIG).write_text(given.get("toml", ""), encoding="utf-8")
    for file in given.get("files", ()):
        shutil.copy(request.path.parent / file, tmp_path / PLUGINS)
    return Table(tmp_path)
