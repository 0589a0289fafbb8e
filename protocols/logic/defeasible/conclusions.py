"""What one agent's private beliefs warrant, so that it can attest that."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain

from ...errors import BadInput, BadValue
from ...limits import Limits
from .delp.semantics import semantics_of
from .language.beliefs import Belief
from .language.index import Index
from .language.unification import most_general, signature
from .public.common_ground import CommonGround
from .search.program import Program


class Conclusions:
    """What all of one agent's beliefs warrant. Each is worked out when it is first asked for."""

    def __init__(self, held: Index, ground: CommonGround, limits: Limits) -> None:
        self.held, self.ground, self.limits = held, ground, limits
        rules = chain(*held.general.values(), *ground.strict.general.values())
        self._sweeps = any(rule.unbound for rule in rules)
        self.fact = lru_cache(1 << 16)(self._fact)
        self.derivable = lru_cache(1 << 8)(self._derivable)

    def _fact(self, literal: str) -> Belief | None:
        """The literal at the level of its best warrant, unless it has none or is common ground."""
        # Such a rule holds of any name at all, but the facts must not depend on who is asked about.
        if self._sweeps and literal not in self.derivable(most_general(signature(literal))):
            return None
        with self._program() as program:
            # A short cut finds some warrant, but not always the strongest.
            decision = semantics_of(self.ground).decide(program, literal, every_instance=True)
            warrant = decision.warrant
        return Belief(literal, level=warrant.level) if warrant and warrant.support else None

    def _derivable(self, pattern: str) -> dict[str, None]:
        """A pattern's derivable instances, sorted so as not to show which rule gave each."""
        with self._program() as program:
            return dict.fromkeys(sorted(program.answers(pattern)))

    @contextmanager
    def _program(self) -> Generator[Program]:
        program = Program(self.held, limits=self.limits, ground=self.ground)
        try:
            yield program
        except BadValue:
            # The error goes to whoever runs the dialogue, and would quote the rule and the value.
            raise BadInput(
                "a private ground of an attested conclusion has a value that its rule cannot use; "
                "query the agent's own beliefs for that conclusion to see which"
            ) from None
        finally:
            program.close()
