"""Hints about what is valid, but is probably mistyped."""
