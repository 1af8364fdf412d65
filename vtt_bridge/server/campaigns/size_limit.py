"""The limit on how much of the store one campaign's log may take."""

from vtt_protocol.errors import Refused

MEGABYTE = 10**6
WARNING_SHARE = 0.8

_WARNING_BYTES = 1000
"""Room for the warning, which is an entry too."""


class SizeLimit:
    """One loaded campaign's limit, in bytes."""

    def __init__(self, most: int) -> None:
        self.most, self._has_warned = most, False

    def warning(self, size: int) -> str | None:
        """Words for the GMs, the first time that the log is found to be near the limit."""
        if self._has_warned or size < WARNING_SHARE * self.most:
            return None
        self._has_warned = True
        return (
            f"This campaign has used {size / self.most:.0%} of the {self._in_words} that the server allows it. "
            "Once that is full, play stops until whoever runs the server raises the limit."
        )

    def has_room_to_warn(self, size: int) -> bool:
        return size + _WARNING_BYTES <= self.most

    def check(self, size: int) -> None:
        """Raise `Refused` if the log may not grow to this size."""
        if size > self.most:
            raise Refused(
                f"this campaign has no room left for that, since the server allows it {self._in_words}; "
                "whoever runs the server can raise the limit"
            )

    @property
    def _in_words(self) -> str:
        return f"{self.most / MEGABYTE:g} MB"
