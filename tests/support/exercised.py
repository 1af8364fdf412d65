"""What the whole run has seen work over a socket, for `tests/test_everything_is_exercised.py`."""

METHODS = set()
EVENTS = set()
