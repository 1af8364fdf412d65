"""The methods that every campaign has, declared like any plugin's."""

from vtt_bridge.kernel import choices, hookspecs, migration, notation, undo
from vtt_bridge.kernel.plugin import Plugin


class Core(Plugin):
    hooks = hookspecs.HOOKS
    events = (choices.Cancelled, undo.Undone, migration.Migrated)

    answer = staticmethod(choices.answer)
    cancel = staticmethod(choices.cancel)
    roll = staticmethod(notation.roll)
    reverse = staticmethod(undo.undo)
