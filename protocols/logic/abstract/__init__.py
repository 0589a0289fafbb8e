"""Dung's abstract argumentation frameworks."""
