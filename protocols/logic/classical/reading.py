"""The reader of classical formulas and beliefs."""

from ...errors import BadInput
from ...limits import DEFAULT_LIMITS, Limits
from ..syntax.editions import LATEST
from ..syntax.formulas import Compound, Reader
from .formulas import CONSTANTS, Belief, Formula


class _ClassicalReader(Reader):
    INSTEAD_OF_VARIABLES = (
        ". Classical logic has no variables: rules with them need defeasible logic, "
        'as under `protocol = "warrant-inquiry"`'
    )


def read_beliefs(text: str, limits: Limits = DEFAULT_LIMITS, edition: int = LATEST) -> list[Belief]:
    """Formulas with their levels, one to a line or between semicolons."""
    reader = _ClassicalReader(text, limits, edition)
    return [
        Belief(_checked(parsed, reader, start, limits), level)
        for parsed, level, start in reader.beliefs()
    ]


def read_belief(text: str, limits: Limits = DEFAULT_LIMITS, edition: int = LATEST) -> Belief:
    """One formula with its level, such as `a | b @2`. Raises `BadInput` for anything else."""
    beliefs = read_beliefs(text, limits, edition)
    if len(beliefs) != 1:
        raise BadInput(f"expected one formula but found {len(beliefs)}")
    return beliefs[0]


def read_formula(text: str, limits: Limits = DEFAULT_LIMITS, edition: int = LATEST) -> Formula:
    """A formula without a level."""
    reader = _ClassicalReader(text, limits, edition)
    reader.skip_separators()
    parsed = reader.formula()
    reader.end()
    return _checked(parsed, reader, 0, limits)


def _checked(parsed: Compound | str, reader: Reader, start: int, limits: Limits) -> Formula:
    """The canonical formula. It and its negation must be shallow enough for a log to read back."""
    formula = _canonical(parsed, reader.edition)
    if len(formula) + 2 > limits.nesting:
        try:
            Reader(max(formula, ~formula, key=len), limits).formula()
        except BadInput as error:
            raise reader.error(error.reason, start) from None
    return formula


def _canonical(parsed: Compound | str, edition: int) -> Formula:
    if isinstance(parsed, str):
        return CONSTANTS[parsed] if parsed in CONSTANTS and edition > 1 else Formula(parsed)
    return Formula.of(parsed.operator, *(_canonical(part, edition) for part in parsed.parts))
