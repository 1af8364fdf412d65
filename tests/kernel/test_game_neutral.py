from pathlib import Path

import pytest

import vtt_bridge


@pytest.mark.parametrize("package", ["kernel", "host", "store", "server"])
def test_the_core_has_no_words_from_any_game(package):
    folder = Path(vtt_bridge.__file__).parent / package
    files = [file for file in folder.rglob("*") if file.is_file() and "__pycache__" not in file.parts]
    assert files
    for word in ("shock", "percentile"):
        assert [file.name for file in files if word in file.read_text(encoding="utf-8").lower()] == []
