"""`python -m vtt_bridge` is the `vtt-bridge` command."""

from vtt_bridge.cli import main

main()
