import sys
from types import SimpleNamespace

import pytest

from tests.crashes.oracle import judge_stream
from tests.crashes.run import crash
from tests.support.command import WINDOWS


# Without `fork`, each start of a server takes seconds.
@pytest.mark.parametrize("seed", [1] if WINDOWS else [1, 2, 3, 4])
async def test_kills_under_load_and_during_recovery_lose_nothing(tmp_path, seed):
    report = await crash(tmp_path, kills=6 if WINDOWS else 10, seed=seed)
    assert report.faults == []
    assert set(report.kills) == {"load", "recovery", "start-up", "resuming"}
    assert {"bank.pay", "bank.offer", "choice.answer", "log.undo", "ore.roll"} == set(report.acknowledged)
    assert report.retries.total() > 0
    assert report.resumes >= 15


@pytest.mark.parametrize(
    ("flaw", "kills", "caught"),
    [
        ("replies-before-storing", 1, {"lost", "vanished"}),
        ("stores-documents-later", 1, {"half applied"}),
        ("forgets-keys", 0, {"doubled"}),
    ],
)
async def test_a_broken_server_is_caught(tmp_path, flaw, kills, caught):
    program = (sys.executable, "-m", "tests.crashes.broken", flaw)
    report = await crash(tmp_path, kills, seed=1, campaigns=1, program=program)
    assert caught <= {fault.kind for fault in report.faults}


@pytest.mark.parametrize(
    ("seen", "caught"),
    [("1a 2b 3c", []), ("1a 3c", ["stream"]), ("1a 2b 2b 3c", ["stream"]), ("1a 2x 3c", ["vanished"])],
)
def test_a_gap_a_repeat_or_a_changed_entry_is_caught(seen, caught):
    stream = [(int(seq), digest) for seq, digest in seen.split()]
    client = SimpleNamespace(seat="gm", role="gm", campaign="test", seen=stream, refused_resumes=[])
    faults = judge_stream([{"seq": seq} for seq in (1, 2, 3)], client, [(1, "a"), (2, "b"), (3, "c")])
    assert [fault.kind for fault in faults] == caught
