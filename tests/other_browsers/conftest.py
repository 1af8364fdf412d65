import asyncio
import shutil
from pathlib import Path

import pytest

from tests.other_browsers.browsers import Firefox, WebKit
from vtt_bridge.server.web import files


@pytest.fixture
def probed_pages(tmp_path, monkeypatch):
    """Serve a copy of the pages, with probe.js at the end of a module that both of them load early."""
    copy = shutil.copytree(files.CLIENTS, tmp_path / "clients", ignore=shutil.ignore_patterns("node_modules"))
    with (copy / "parts" / "dom.js").open("ab") as module:
        module.write(Path(__file__).with_name("probe.js").read_bytes())
    monkeypatch.setattr(files, "CLIENTS", copy)


@pytest.fixture(params=[Firefox, WebKit], ids=["firefox", "webkit"])
async def browser(request, tmp_path, probed_pages, host):
    running = request.param(tmp_path / "browser")
    try:
        await asyncio.to_thread(running.start)
        yield running
    finally:
        await asyncio.to_thread(running.stop)
