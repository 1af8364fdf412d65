"""Contracts: the typed interfaces, documents, events and hooks that outlast any one provider."""
