"""The kernel as a plugin: its own methods, events and hooks, declared like any other's."""

from vtt_bridge.kernel import hookspecs, migration, notices
from vtt_bridge.kernel.methods import choices, notation, reveal, rewind, undo
from vtt_bridge.kernel.plugins.declarations import Plugin


class Core(Plugin):
    hooks = hookspecs.HOOKS
    events = (
        choices.Cancelled,
        undo.Undone,
        rewind.Rewound,
        reveal.Revealed,
        migration.Migrated,
        notices.Reloaded,
        notices.ReloadFailed,
        notices.Suspended,
        notices.NearlyFull,
    )

    answer = staticmethod(choices.answer)
    cancel = staticmethod(choices.cancel)
    set_dice = staticmethod(choices.set_dice)
    roll = staticmethod(notation.roll)
    log_reveal = staticmethod(reveal.reveal)
    log_rewind = staticmethod(rewind.rewind)
    log_undo = staticmethod(undo.undo)
