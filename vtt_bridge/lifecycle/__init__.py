"""A campaign's life: making, exporting, importing, backing up, restoring, renaming and deleting it.

Each of these takes both the data folder and the database, and waits for them. The command line and the server share
them, and they work while a server runs: it notices by itself that a campaign's name has another log, or none.
"""
