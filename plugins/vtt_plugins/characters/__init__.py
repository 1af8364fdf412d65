"""Characters, for any game: making, changing, copying, hiding and deleting them."""

from vtt_plugins.characters.plugin import CharactersPlugin

__all__ = ["CharactersPlugin"]
