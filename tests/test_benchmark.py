import re
import subprocess
import sys
from pathlib import Path


def test_the_benchmark_runs_both_servers_and_prints_a_ratio():
    script = Path(__file__).parents[1] / "benchmarks" / "rolls.py"
    command = [sys.executable, script, "--tables", "2", "--rounds", "1", "--seconds", "0.2"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.search(r"^bridge / relay: \d+\.\d\d", printed, re.MULTILINE)
