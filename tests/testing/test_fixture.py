"""Which rules `table` plays by, and what an author sees when a test fails."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conformance.campaign import campaign

HERE = Path(__file__).parent
UNTRAINED = "[settings.percentile]\nuntrained = 33"


def untrained(table):
    table.create("ada", "percentile")
    return table.gm.call("percentile.roll", character="ada", skill="driving")["chance"]


def run_pytest(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.campaign(UNTRAINED)
def test_the_mark_gives_the_campaign_file(table):
    assert untrained(table) == 33


@pytest.mark.campaign(toml=UNTRAINED, files=["lucky.py"])
def test_the_mark_gives_plugins_from_beside_the_test(table):
    assert untrained(table) == 43


@pytest.mark.campaign(UNTRAINED, "lucky.py")
def test_one_file_needs_no_list(table):
    assert untrained(table) == 43


def test_a_test_in_a_campaign_plays_by_its_rules_and_mistakes_are_explained(tmp_path):
    faulty = """
        from vtt_bridge.api import hook

        @hook
        def ore_pool(pool):
            return 1 / (pool.normal - 3)
    """
    tests = """
        import pytest

        def test_own_rules(table):
            table.create("ada", "percentile")
            assert table.gm.call("percentile.roll", character="ada", skill="driving")["chance"] == 43

        @pytest.mark.campaign("")
        def test_a_mark_wins(table):
            assert table.gm.call("percentile.roll", chance=45)["chance"] == 45

        def test_fault(table):
            table.p1.call("ore.roll", pool=3)

        @pytest.mark.campaign(file=["lucky.py"])
        def test_misspelt_mark(table):
            pass
    """
    lucky = (HERE / "lucky.py").read_text(encoding="utf-8")
    campaign(tmp_path, UNTRAINED, lucky=lucky, faulty=faulty, test_rules=tests)
    output = run_pytest(tmp_path).stdout
    assert "1 failed, 2 passed, 1 error" in output
    assert re.search(r">\s+return 1 / \(pool.normal - 3\)", output)
    assert "faulty.py:6: ZeroDivisionError" in output
    assert "unexpected keyword argument 'file'" in output


def test_the_code_in_the_guide_passes(tmp_path):
    page = (HERE.parents[1] / "docs" / "testing.md").read_text(encoding="utf-8")
    files = {name: code for code, name in re.findall(r"```python\n(# plugins/(\w+)\.py\n.*?)```", page, re.DOTALL)}
    assert len(files) == page.count("```python")
    [toml] = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    done = run_pytest(campaign(tmp_path, toml, **files))
    assert done.returncode == 0, done.stdout
