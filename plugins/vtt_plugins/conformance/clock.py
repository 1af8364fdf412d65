from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.contracts.clock import Clock, Span


class ClockConformance(Conformance):
    contract = Clock

    def test_time_passes_and_is_announced(self, table: Table) -> None:
        clock = self.provider(table)
        then = clock.now() + 90
        passed = clock.advance(Span(seconds=90))
        assert (passed.seconds, passed.passed, passed.left, clock.now()) == (then, 90, 0, then)
        assert table.p1.events("clock.advanced") == [{"seconds": 90, "now": then}]

    def test_timers_run_once_each_as_they_fall_due(self, table: Table) -> None:
        clock, ran = self.provider(table), list[str]()
        clock.schedule("late", Span(hours=2), table.later(lambda _: ran.append("late")))
        clock.schedule("early", Span(hours=1), table.later(lambda _: ran.append("early")))
        clock.advance(Span(minutes=30))
        assert (ran, clock.is_scheduled("early")) == ([], True)
        clock.advance(Span(days=1))
        assert (ran, clock.is_scheduled("early")) == (["early", "late"], False)

    def test_a_timer_can_be_replaced_postponed_and_cancelled(self, table: Table) -> None:
        clock, ran = self.provider(table), list[object]()
        for hours in (1, 3):
            clock.schedule("bell", Span(hours=hours), table.later(ran.append))
        assert clock.postpone("bell", Span(hours=3))
        clock.advance(Span(hours=4))
        clock.cancel("bell")
        clock.advance(Span(days=1))
        assert (ran, clock.postpone("bell", Span(hours=1))) == ([], False)

    def test_what_is_scheduled_in_a_spent_round_counts_from_the_next(self, table: Table) -> None:
        clock = self.provider(table)
        clock.spend_round()
        clock.schedule("bell", Span(rounds=1), table.later(lambda _: None))
        for waiting in (True, False):
            clock.advance(Span(rounds=1))
            assert clock.is_scheduled("bell") is waiting
