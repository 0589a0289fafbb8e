"""Formulas and arguments as a reader sees them."""
