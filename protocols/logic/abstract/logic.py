"""Abstract argumentation as a `Logic`, whose beliefs are arguments and attacks."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property
from itertools import chain, starmap
from typing import Any

from ...errors import BadInput, LimitReached
from ...explain.narration import Narrator, few
from ...explain.trees import Row, Tree
from ...limits import DEFAULT_LIMITS, Limits
from ..interface import Logic
from ..theory import Answer, Theory
from .framework import UNIQUE, Acceptance, Framework, semantics_named
from .reading import read_framework
from .statements import names_in, read_statement, spelt, spelt_set

_RESULTS = {
    "yes": "every {} extension accepts {}",
    "no": "no {} extension accepts {}",
    "undecided": "some {} extensions accept {}, and others do not",
}
_UNIQUE_RESULTS = {
    "yes": "{} semantics accepts {}",
    "no": "{} semantics rejects {}",
    "undecided": "{} semantics neither accepts nor rejects {}",
}


class AbstractTheory(Theory):
    """A framework as a set of beliefs. Their text is made only when it is asked for."""

    def __init__(self, framework: Framework, semantics: str = "grounded") -> None:
        self.framework, self.semantics = framework, semantics

    def with_options(self, options: Mapping[str, Any]) -> Theory:
        others = dict(options)
        semantics = others.pop("semantics", self.semantics)
        super().with_options(others)
        return AbstractTheory(self.framework, semantics_named(str(semantics)))

    def query(self, question: str) -> "AbstractAnswer":
        names = (question,) if question in self.framework else names_in(question)
        argument = names[0] if len(names) == 1 else question
        return AbstractAnswer(self.framework, argument, self.semantics)

    def __contains__(self, belief: object) -> bool:
        names = names_in(belief)
        return names[0] in self.framework if len(names) == 1 else names in self.framework.attacks

    def __iter__(self) -> Iterator[str]:
        return chain(map(spelt, self.framework.arguments), starmap(spelt, self.framework.attacks))

    def __len__(self) -> int:
        return len(self.framework.arguments) + len(self.framework.attacks)


class AbstractAnswer(Answer):
    """`yes` for an argument in every extension, `no` for one in none, and otherwise `undecided`.

    Under grounded or ideal semantics the three are in, out and undecided.
    """

    def __init__(self, framework: Framework, argument: str, semantics: str) -> None:
        self.question, self.semantics = argument, semantics
        if argument not in framework:
            self.answer = "unknown"
            self.credulous = Acceptance(False, f"There is no argument {argument}.", framework)
            self.sceptical = self.credulous
            return
        self.credulous = some = framework.credulous(argument, semantics)
        self.sceptical = some if semantics in UNIQUE else framework.sceptical(argument, semantics)
        if some:
            self.answer = "yes" if self.sceptical else "undecided"
        else:
            self.answer = "undecided" if semantics in UNIQUE and not some.dispute else "no"

    @property
    def reason(self) -> str:
        if self.answer == "yes" or self.semantics in UNIQUE or self.sceptical:
            return self.sceptical.reason
        if not self.credulous:
            return self.credulous.reason
        sides = zip((self.credulous, self.sceptical), self._witnesses, strict=True)
        return " ".join(side.reason[:-1] + _such_as(members) for side, members in sides)

    @property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(filter(None, [self.credulous.dispute]))

    def paragraphs(self, words: Narrator) -> Iterator[str]:
        def named(row: Row | None) -> str:
            name = spelt(row.content if row else self.question)
            return f"“{words.glossary[name]}”" if name in words.glossary else f"`{name}`"

        if self.answer == "unknown" or (self.sceptical and not self.credulous):
            yield f"{self.answer.capitalize()}. {self.reason}"
            return
        result = (_UNIQUE_RESULTS if self.semantics in UNIQUE else _RESULTS)[self.answer]
        yield f"{self.answer.capitalize()}: {result.format(self.semantics, named(None))}."
        said, line = dict[str, None](), list[Row]()
        for row in chain.from_iterable(self.trees):
            line[row.depth :] = [row]
            if row.mark == "U" and row.depth == 1:
                said[f"It is attacked by {named(row)}, which is accepted."] = None
            elif row.mark == "U" and row.depth:
                target, attacker, defender = map(named, line[-3:])
                said[f"{attacker} attacks {target}, but {defender} answers that attack."] = None
        if said and self.answer == "undecided":
            yield "Those that accept it can defend it as follows."
        yield from few(list(said), str, "attack")

    def to_dict(self) -> dict[str, Any]:
        sides = zip((self.credulous, self.sceptical), self._witnesses, strict=True)
        some, every = ({"accepted": bool(side), "extension": members} for side, members in sides)
        own = {"semantics": self.semantics, "credulous": some, "sceptical": every}
        return super().to_dict() | own

    @cached_property
    def _witnesses(self) -> list[list[str] | None]:
        """The extensions that show the two answers, or None for one that takes too many steps."""
        found: list[list[str] | None] = [None, None]
        for place, side in enumerate((self.credulous, self.sceptical)):
            with suppress(LimitReached):
                found[place] = None if side.extension is None else sorted(side.extension)
        return found


def _such_as(members: list[str] | None) -> str:
    if members is None:
        return ", which `limits.steps` is too low to list."
    return f", {spelt_set(members)}."


class AbstractLogic(Logic):
    """Dung's frameworks, whose beliefs are an argument `a` or an attack `b attacks a`."""

    name = "abstract"

    def read(self, text: str, limits: Limits, suffix: str = "") -> AbstractTheory:
        return AbstractTheory(Framework.numbered(*read_framework(text, limits, suffix), limits))

    def theory(self, beliefs: Iterable[str], limits: Limits) -> AbstractTheory:
        if isinstance(beliefs, AbstractTheory) and beliefs.framework.limits == limits:
            return beliefs
        stated = list(map(read_statement, beliefs))
        attacks = [(names[0], names[1]) for names in stated if len(names) == 2]
        return AbstractTheory(Framework(chain.from_iterable(stated), attacks, limits))

    def claim(self, text: str, limits: Limits = DEFAULT_LIMITS) -> str:
        if len(names := names_in(text)) != 1:
            raise BadInput("expected the name of an argument, in double quotes if it has spaces")
        return spelt(*names)

    def matcher(self, mark: str) -> Callable[[str], bool]:
        """An argument matches the attacks that it is part of too."""
        names = read_statement(mark)
        return lambda text: names in ((found := names_in(text)), found[:1], found[1:])

    def atoms(self, text: str) -> Iterable[str]:
        return map(spelt, names_in(text))

    def near_miss(self, question: str, beliefs: Iterable[str]) -> str | None:
        texts = list(beliefs)
        if question in texts:
            return None
        names = {names[0].casefold(): names[0] for names in map(names_in, texts) if len(names) == 1}
        close = get_close_matches(question.casefold(), names, n=1)
        guess = f"; did you mean `{names[close[0]]}`?" if close else ""
        return f"there is no argument `{question}`{guess}"

    def clause(self, text: str, glossary: Mapping[str, str]) -> str:
        attack = len(names_in(text)) == 2
        return self.in_words(text, glossary) or (text if attack else f"the argument {text} stands")

    def in_words(self, text: str, glossary: Mapping[str, str]) -> str:
        if len(atoms := list(self.atoms(text))) == 2 and not glossary.keys().isdisjoint(atoms):
            return " attacks ".join(f"“{glossary.get(atom, atom)}”" for atom in atoms)
        return glossary.get(text, "")


ABSTRACT = AbstractLogic()
