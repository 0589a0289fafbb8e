"""The language of defeasible beliefs, and its readers."""
