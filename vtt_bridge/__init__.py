"""A rules server for virtual tabletops. Only `vtt_bridge.api` is public."""
