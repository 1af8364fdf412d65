"""Tests that any provider of a contract should pass."""
