"""The game clock, which moves only when a GM or a fight moves it."""

from pydantic import Field

from vtt_bridge.api import (
    EVERYONE,
    InvalidParams,
    Later,
    Plugin,
    Refused,
    Settings,
    Transaction,
    command,
    viewers_of,
)
from vtt_plugins.contracts.clock import TIME, TIMER, Advanced, Clock, Span, Time, Timer

MOST_TIMERS = 10_000
_NOW = "now"


class ClockSettings(Settings):
    round_seconds: int = Field(default=2, ge=1, le=3600)
    """The length of a combat round."""


class ClockPlugin(Plugin, Clock):
    settings: ClockSettings

    @command("clock.advance")
    def advance_command(self, tx: Transaction, params: Span) -> Time:
        """Let game time pass. Whatever runs out on the way ends."""
        if not self._seconds(params):
            raise InvalidParams("say how long: give rounds, minutes, hours or days")
        self.advance(tx, params)
        return Time(seconds=self.now(tx))

    def now(self, tx: Transaction) -> int:
        return (tx.get(TIME, _NOW) or Time()).seconds

    def advance(self, tx: Transaction, span: Span) -> None:
        seconds = self._seconds(span)
        end = self.now(tx) + seconds
        tx.emit(Advanced(seconds=seconds, now=end), f"Time passes: {_in_words(span)}.", to=EVERYONE)
        for _ in range(MOST_TIMERS):
            due = [(timer.due, id, timer) for id, timer in tx.all(TIMER).items() if timer.due <= end]
            if not due:
                tx.put(TIME, _NOW, Time(seconds=end))
                return
            _, id, timer = min(due)
            tx.put(TIME, _NOW, Time(seconds=max(timer.due, self.now(tx))))
            tx.delete(TIMER, id)
            # A timer whose plugin has been removed must not stop the clock for good.
            if tx.can_resume(timer.then):
                with tx.aside(viewers_of(timer.subject) if timer.subject else EVERYONE):
                    tx.resume(timer.then)
        raise Refused(f"{MOST_TIMERS} timers or more would run; advance the clock in shorter steps")

    def schedule(self, tx: Transaction, id: str, span: Span, then: Later, subject: str | None = None) -> None:
        timer = Timer(due=self.now(tx) + self._seconds(span), subject=subject, then=then)
        tx.put(TIMER, id, timer, to=viewers_of(subject) if subject else EVERYONE)

    def cancel(self, tx: Transaction, id: str) -> None:
        tx.delete(TIMER, id)

    def _seconds(self, span: Span) -> int:
        return span.rounds * self.settings.round_seconds + 60 * (span.minutes + 60 * (span.hours + 24 * span.days))


def _in_words(span: Span) -> str:
    units = reversed(span.model_dump().items())
    return ", ".join(f"{count} {unit if count > 1 else unit[:-1]}" for unit, count in units if count)
