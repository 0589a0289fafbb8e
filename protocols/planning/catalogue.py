"""The critical questions. The paper does not print its own, so these are a reconstruction."""

from collections.abc import Mapping

from . import alternatives, possibility, suitability, validity
from .questions import CriticalQuestion

CATALOGUE: Mapping[str, CriticalQuestion] = {
    question.id: question
    for module in (suitability, validity, possibility, alternatives)
    for question in vars(module).values()
    if isinstance(question, CriticalQuestion)
}
