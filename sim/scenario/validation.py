"""How scenarios and logs report pydantic's errors, which is how an agent's keys report them."""

from ...agents.validation import bad_input, misspelt, validated

__all__ = ["bad_input", "misspelt", "validated"]
