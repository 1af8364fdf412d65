"""Damage as weapon tables write it: `W+1 in SK`, or `W in S + 1 K`."""

import re
from functools import lru_cache
from typing import NamedTuple

from vtt_plugins.contracts.wounds import MOST_HARM, Harm

_TERM = re.compile(
    r"(?:(?P<width>w(?:idth)?)(?P<extra>[+-][0-9]{1,4})?|(?P<flat>[0-9]{1,4}))(?:in)?"
    r"(?P<kind>shock(?:and|&)killing|shock|killing|sk|s|k)(?:\+(?!$)|$)"
)


class Term(NamedTuple):
    """One part of a formula: so many widths and points, in Shock, Killing or both."""

    widths: int
    points: int
    shock: bool
    killing: bool

    def __str__(self) -> str:
        amount = f"W{self.points:+}".removesuffix("+0") + " in" if self.widths else str(self.points)
        return f"{amount} {'S' * self.shock}{'K' * self.killing}"


class Formula(NamedTuple):
    """A weapon's damage, as the sum of its terms."""

    terms: tuple[Term, ...]

    @property
    def uses_width(self) -> bool:
        """Whether a wider set deals more."""
        return any(term.widths for term in self.terms)

    def plus(self, points: int) -> "Formula":
        """With this much more damage in its first term."""
        return Formula((self.terms[0]._replace(points=self.terms[0].points + points), *self.terms[1:]))

    def __str__(self) -> str:
        return " + ".join(map(str, self.terms))

    def at(self, width: int) -> Harm:
        """The damage of a set of this width."""
        return _harm_at(self.terms, width)


@lru_cache(maxsize=1024)
def _harm_at(terms: tuple[Term, ...], width: int) -> Harm:
    amounts = [(max(term.widths * width + term.points, 0), term) for term in terms]
    return Harm(
        shock=min(MOST_HARM, sum(amount for amount, term in amounts if term.shock)),
        killing=min(MOST_HARM, sum(amount for amount, term in amounts if term.killing)),
    )


@lru_cache(maxsize=1024)
def read_formula(text: str) -> Formula:
    """Raise `ValueError`, with forms that work, if the text cannot be read."""
    packed, at = "".join(text.lower().replace("\u2212", "-").split()), 0
    terms: list[Term] = []
    while at < len(packed) or not terms:
        found = _TERM.match(packed, at)
        if found is None:
            raise ValueError(
                f'cannot read {text[:40]!r} as damage; write it like "W+1 in SK", "W in S + 1 K" or "2 K", '
                "and give qualities such as Penetration separately"
            )
        kind, points = found["kind"], int(found["extra"] or found["flat"] or 0)
        terms.append(Term(int(bool(found["width"])), points, kind[0] == "s", kind not in ("s", "shock")))
        at = found.end()
    return Formula(tuple(terms))
