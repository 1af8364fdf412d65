"""The game-neutral core: a command in, a commit or an error out, with no I/O."""
