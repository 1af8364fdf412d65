"""The clock plugin: keeping game time, and running timers as they fall due."""

import heapq

from pydantic import Field

from vtt_bridge.api import (
    EVERYONE,
    GMS,
    Button,
    InvalidParams,
    Kind,
    Later,
    Plugin,
    Settings,
    Transaction,
    Value,
    command,
    viewers_of,
)
from vtt_plugins.contracts.characters import CONDITIONS, DOWN, Characters, Conditions
from vtt_plugins.contracts.clock import TIME, TIMER, Advanced, Clock, Passed, Span, Stopped, Time, Timer
from vtt_plugins.contracts.wording import spoken
from vtt_plugins.contracts.wounds import TORSO_FILLED

_NOW = "now"
_DAY = 86400
_UNITS = (("day", _DAY), ("hour", 3600), ("minute", 60), ("second", 1))

MOST_TIMERS = 5000
"""The limit on one advance, daily timers included. It keeps the command well inside the watchdog's time."""


class ClockSettings(Settings, title="The clock"):
    round_seconds: int = Field(default=2, ge=1, le=3600, title="Seconds in a round")
    """How far the clock moves for each round of a fight."""
    most_timers: int = Field(default=500, ge=1, le=2000, title="Most timers at once")
    """The clock stops early once this many timers have run in one command. Unless this is set, the repeats of daily
    timers, such as rest, do not count."""


class Moment(Value):
    """What the clock has to remember within a round, or while one timer runs."""

    round_spent: bool = False
    running: bool = False
    secret: bool = False
    scheduled: list[str] = Field(default_factory=list)


MOMENT = Kind("clock.moment", Moment)


class _Allowance:
    """The count of the timers that one advance has run, against its two limits.

    `most_timers` is there to stop a timer that runs away, such as one for every round. A daily one cannot, since
    it runs only as often as the GM asked for days. A campaign that sets `most_timers` gets that limit on them all.
    """

    def __init__(self, settings: ClockSettings) -> None:
        self.ran, self._left = 0, settings.most_timers
        self._counts_all = "most_timers" in settings.model_fields_set
        self._last_due: dict[str, int] = {}

    def count(self, id: str, due: int) -> None:
        self.ran += 1
        if self._counts_all or due - self._last_due.get(id, due) < _DAY:
            self._left -= 1
        self._last_due[id] = due

    @property
    def is_used_up(self) -> bool:
        return self._left <= 0 or self.ran >= MOST_TIMERS


class ClockPlugin(Plugin, Clock):
    requires = (Characters,)
    kinds = (MOMENT,)
    settings: ClockSettings

    @command("clock.advance", button=Button("Clock", lead=["rounds", "minutes", "hours", "days"]))
    def advance_command(self, tx: Transaction, params: Span) -> Passed:
        """Let game time pass, as one entry. It stops early if a party member falls or must choose."""
        if not self._seconds(params):
            raise InvalidParams("say how long: give rounds, minutes, hours, days or weeks")
        return self.advance(tx, params)

    def now(self, tx: Transaction) -> int:
        return (tx.get(TIME, _NOW) or Time()).seconds

    def advance(self, tx: Transaction, span: Span) -> Passed:
        start = self.now(tx)
        end = now = start + self._seconds(span)
        queue = sorted((timer.due, id) for id, timer in tx.all(TIMER).items())
        stopped, allowance = None, _Allowance(self.settings)
        members = tx.use(Characters).party(tx) if queue and queue[0][0] <= end else []
        party = {member.id: tx.get(CONDITIONS, member.id) for member in members}
        # Once there is a reason to stop, the rest of that moment's timers still run.
        while queue and queue[0][0] <= now:
            due, id = heapq.heappop(queue)
            timer = tx.get(TIMER, id)
            if timer is None or timer.due != due:
                continue
            reason = self._run(tx, id, timer, party)
            allowance.count(id, due)
            for new in (tx.get(MOMENT, _NOW) or Moment()).scheduled:
                if scheduled := tx.get(TIMER, new):
                    heapq.heappush(queue, (scheduled.due, new))
            if stopped is None and (reason or allowance.is_used_up):
                stopped, now = reason or f"{allowance.ran} timers have run", max(due, start)
        tx.delete(MOMENT, _NOW)
        tx.put(TIME, _NOW, Time(seconds=now))
        words = _in_words(span) if now == end else _duration(now - start)
        tx.emit(Advanced(seconds=now - start, now=now), f"Time passes: {words}.", to=EVERYONE)
        if stopped and now < end:
            text = f"The clock stops with {_duration(end - now)} to go: {stopped}. Advance it again to go on."
            tx.emit(Stopped(reason=stopped, left=end - now), text, to=GMS)
        return Passed(seconds=now, passed=now - start, left=end - now, stopped=stopped if now < end else None)

    def _run(self, tx: Transaction, id: str, timer: Timer, party: dict[str, Conditions | None]) -> str | None:
        """Run a timer, and return why the clock should stop, if it should. It keeps `party`'s conditions current."""
        tx.put(TIME, _NOW, Time(seconds=max(timer.due, self.now(tx))))
        tx.put(MOMENT, _NOW, Moment(running=True, secret=timer.secret))
        tx.delete(TIMER, id)
        # A timer whose plugin has been removed must not stop the clock for good.
        if not tx.can_resume(timer.then):
            return None
        who, asked = timer.subject, tx.asked
        with tx.aside((viewers_of(who) if who else EVERYONE) & (GMS if timer.secret else EVERYONE)):
            tx.resume(timer.then)
        # A timer can fell someone other than its subject, and need not have one.
        for member, before in party.items():
            if (after := tx.get(CONDITIONS, member)) is before:
                continue
            party[member] = after
            if after and (news := _grave_news(before or Conditions(), after)):
                return f"{tx.use(Characters).get(tx, member).name}{news}"
        if who and who in party and tx.asked > asked:
            return f"there is a choice to make for {tx.use(Characters).get(tx, who).name}"
        return None

    def spend_round(self, tx: Transaction) -> None:
        tx.put(MOMENT, _NOW, Moment(round_spent=True))

    def schedule(self, tx: Transaction, id: str, span: Span, then: Later, subject: str | None = None) -> None:
        moment = tx.get(MOMENT, _NOW) or Moment()
        due = self.now(tx) + max(self._seconds(span), 1) + moment.round_spent * self.settings.round_seconds
        secret = moment.secret if moment.running else tx.visibility != "public"
        _put(tx, id, Timer(due=due, subject=subject, secret=secret, then=then))
        if moment.running:
            tx.put(MOMENT, _NOW, moment.but(scheduled=[*moment.scheduled, id]))

    def is_scheduled(self, tx: Transaction, id: str) -> bool:
        return tx.get(TIMER, id) is not None

    def postpone(self, tx: Transaction, id: str, span: Span) -> bool:
        if timer := tx.get(TIMER, id):
            _put(tx, id, timer.but(due=timer.due + self._seconds(span)))
        return timer is not None

    def cancel(self, tx: Transaction, id: str) -> None:
        tx.delete(TIMER, id)

    def _seconds(self, span: Span) -> int:
        minutes = span.minutes + 60 * (span.hours + 24 * (span.days + 7 * span.weeks))
        return span.seconds + span.rounds * self.settings.round_seconds + 60 * minutes


def _grave_news(before: Conditions, after: Conditions) -> str | None:
    """Word the worst of some new conditions to follow a name, if it is bad enough to stop the clock."""
    gained = [each for each in after.conditions if each not in before.conditions]
    if down := next((state for state in DOWN if state in gained), None):
        return f" is {down}"
    if TORSO_FILLED in gained:
        return "'s torso is filled"
    ruined = (each.removesuffix("_ruined") for each in gained if each.endswith("_ruined"))
    return next((f"'s {spoken(limb)} is ruined" for limb in ruined), None)


def _put(tx: Transaction, id: str, timer: Timer) -> None:
    tx.put(TIMER, id, timer, to=viewers_of(timer.subject) if timer.subject else EVERYONE)


def _in_words(span: Span) -> str:
    return ", ".join(_count(count, unit[:-1]) for unit, count in reversed(span.model_dump().items()) if count)


def _duration(seconds: int) -> str:
    counts = []
    for unit, size in _UNITS:
        count, seconds = divmod(seconds, size)
        counts += [_count(count, unit)] if count else []
    return ", ".join(counts) or "no time"


def _count(count: int, unit: str) -> str:
    return f"{count} {unit}{'s' if count > 1 else ''}"
