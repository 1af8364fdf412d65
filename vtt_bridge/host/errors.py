"""The error that keeps a campaign from being made or loaded."""


class CampaignError(Exception):
    """Its message is one line, for whoever runs the server."""
