"""The base of the types that are made from a pack's text."""

from pydantic import ConfigDict

from vtt_bridge.api import Value


class Generated(Value):
    """A value whose class has no source, which pydantic would otherwise search the stack for, to read docstrings."""

    model_config = ConfigDict(use_attribute_docstrings=False)
