"""Formulas in the plain words of a glossary."""

from ...protocols.logic import PLAIN

in_words = PLAIN.in_words
