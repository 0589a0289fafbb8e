"""An agent's marks: patterns of the beliefs that it never says, or says last."""

from collections.abc import Callable
from functools import lru_cache

from ..protocols import BadInput
from ..protocols.errors import under
from ..protocols.logic import LOGICS


@lru_cache(maxsize=256)
def matching(logic: str, marks: tuple[str, ...]) -> Callable[[str], bool]:
    """Tests whether a belief matches any of these. Raises `BadInput` for one that is no pattern."""
    language = LOGICS[logic]
    tests: list[Callable[[str], bool]] = []
    for place, mark in enumerate(marks):
        with under(place):
            if language.split(mark.strip())[1]:
                raise BadInput("a mark holds at every level, so leave the level out")
            tests.append(language.matcher(mark))
    return tests[0] if len(tests) == 1 else lambda belief: any(test(belief) for test in tests)
