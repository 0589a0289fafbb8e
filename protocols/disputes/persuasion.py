"""Persuasion with explicit replies (after Prakken 2005), over grounded ASPIC+."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pydantic import JsonValue, StrictBool

from ..errors import BadInput, IllegalMove
from ..explain.narration import Narrator
from ..limits import Budget
from ..logic.aspic.proofs import ANY
from ..logic.defeasible import Belief, read_literal
from ..logic.defeasible.delp.semantics import semantics_of
from ..logic.defeasible.language.index import Index
from ..logic.defeasible.public.common_ground import CommonGround
from ..logic.defeasible.public.settings import GroundSettings
from ..logic.defeasible.search.program import Program
from ..logic.syntax.literals import complement
from ..moves import Effect, Move
from ..outcomes import Outcome
from ..protocol import Protocol, Setup
from ..reply_trees import MARKS, Force, ReplyTree
from ..turns import Turns
from . import explaining
from .since import Since, read_since


class PersuasionSettings(GroundSettings):
    """The scenario keys of `prakken-persuasion`."""

    semantics: str = "grounded"
    relevant: StrictBool = True
    """Whether a reply must bear on the status of the first move."""


class PrakkenPersuasion(Protocol, shallow="made _said _replied"):
    """`prakken-persuasion`: each reply attacks the other player's move, or surrenders to it."""

    name = "prakken-persuasion"
    logic = "defeasible"
    Settings = PersuasionSettings
    verdicts = ("won", "lost")
    marks = MARKS
    closing_acts = ()
    terms = explaining.TERMS
    forces: Mapping[str, str] = {"why": "Challenging", "concede": "Agreeing"}
    replies = {  # noqa: RUF012
        "claim": ("why", "since", "concede"),
        "why": ("since", "retract"),
        "since": ("why", "since", "concede"),
        "concede": (),
        "retract": (),
    }
    turns = Turns.model_construct(backtracking=True, take_turns=True, moves_per_turn="unlimited")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.proponent, self.opponent = self._two_agents()
        self.ground: CommonGround = setup.settings.ground
        """The common ground: the strict knowledge, and how arguments are compared."""
        if self.ground.semantics != "grounded":
            raise BadInput(f"{self.name} plays out grounded semantics", key=("semantics",))
        self.topic = read_literal(setup.topic, edition=setup.edition)
        self.reply_tree = ReplyTree()
        """The moves so far, each of which is in or out."""
        self.made: dict[int, Move] = {}
        """The moves by number."""
        self._said: set[tuple[str, str, str]] = set()
        """The speaker, act and claim of each move."""
        self._replied: set[tuple[int | None, str, object]] = set()
        self._counter_claims: set[int] = set()
        """The arguments against the first move, and all the replies under them."""

    def objection(self, turns: Turns) -> str | None:
        if turns.exactly:
            return "a turn ends when the status of the first move flips, so it has no fixed length"
        return None

    def may_speak(self, participant: str) -> bool:
        return participant != self.who_won()

    def read(self, act: str, content: object) -> Any:
        if act == "since":
            return read_since(content, self.setup.edition)
        if content is None and act == "claim":
            return self.topic
        if not isinstance(content, str):
            raise BadInput(f"`{act}` takes a literal")
        return read_literal(content, edition=self.setup.edition)

    def write(self, content: Any) -> JsonValue:
        return content.to_dict() if isinstance(content, Since) else str(content)

    def address(self, move: Move) -> tuple[int | None, tuple[str, ...]]:
        """The target and hearers. A move without a target replies to the latest that it fits."""
        fitting = (number for number in self.targets() if self._fits(move, self.made[number]))
        return move.target or next(fitting, len(self.made) or None), move.hearers

    def program(self, *beliefs: Index, budget: Budget | None = None) -> Program:
        """Some beliefs with the common ground, ready for reasoning about the topic."""
        limits, ground = self.setup.limits, self.ground
        return Program(*beliefs, limits=limits, ground=ground, about=self.topic, budget=budget)

    def targets(self) -> Iterator[int]:
        """The moves that the losing player may reply to, the latest first."""
        if self.setup.settings.relevant:
            return filter(self.reply_tree.is_relevant, reversed(self.made))
        winner, closed = self.who_won(), self.reply_tree.surrendered
        return (
            n for n, m in reversed(self.made.items()) if m.speaker == winner and n not in closed
        )

    def attacking_claims(self, target: Move) -> dict[str, float]:
        """The claims of the arguments that attack a move, each with the weakest level allowed."""
        if target.act == "claim" and self.ground.has_rules:
            # Only a strict rule can make a claim and its complement both justified.
            return {complement(self.topic): ANY}
        if target.act != "why":
            return target.content.openings() if target.act == "since" else {}
        return {target.content: self.premise_bound(self.made[target.target or 0])}

    def premise_bound(self, move: Move) -> float:
        """The weakest level at which a move's premises may be defended."""
        is_last_link = self.ground.criterion == "last-link"
        if move.act != "since" or (is_last_link and move.content.belief.level):
            return ANY
        return move.content.level

    def burden(self, act: str, target: int | None) -> str:
        """Who bears the burden of proof in a reply. Under a counter-claim it is the opponent."""
        countering = target in self._counter_claims or (act, target) == ("since", 1)
        return self.opponent if countering else self.proponent

    @staticmethod
    def doubtful(target: Move) -> tuple[str, ...]:
        """What a `why` may ask of a move: its claim, or its argument's premises."""
        if target.act == "since":
            return target.content.belief.body
        return (target.content,) if target.act == "claim" else ()

    def check(self, move: Move) -> None:
        if not self.may_speak(move.speaker):
            raise self._illegal("turn", f"{move.speaker} is winning, so the turn has passed")
        if move.target is None:
            if (move.act, move.content) != ("claim", self.topic):
                raise self._illegal("opening", f"the first move claims the topic, `{self.topic}`")
            return
        target = self.made[move.target]
        if target.speaker == move.speaker or not self._fits(move, target):
            reason = f"this neither attacks nor surrenders to move {move.target}, `{target}`"
            raise self._illegal("reply", reason)
        if (move.target, move.act, move.content) in self._replied:
            raise self._illegal("repeated", f"move {move.target} has already had this reply")
        conceded = move.act == "why" and (move.target, "concede", move.content) in self._replied
        if conceded or move.target in self.reply_tree.surrendered:
            raise self._illegal("surrendered", f"the speaker has given way on move {move.target}")
        if self.setup.settings.relevant and not self.reply_tree.is_relevant(move.target):
            reason = f"an attack on move {move.target} would not change the status of move 1"
            raise self._illegal("relevant", reason)
        if move.act == "since":
            self._check_since(move, move.content)

    def apply(self, move: Move) -> Effect | None:
        act, content = move.act, move.content
        force: Force = "attacks" if move.target else ""
        if act in ("concede", "retract"):
            # Conceding a premise leaves the argument open to other attacks.
            target = self.made[move.target or 0]
            force = "surrenders" if content == _claim_of(target) else ""
            claimed_in = target.target if act == "retract" else target.number
            self.finished = bool(force) and claimed_in == 1
        self.made[move.number] = move
        if self.burden(act, move.target) == self.opponent:
            self._counter_claims.add(move.number)
        self._said.add((move.speaker, act, _claim_of(move)))
        self._replied.add((move.target, act, content))
        self.reply_tree.add(move.number, move.target, force, str(move))
        if act == "retract":
            return Effect(retracts=(content,))
        if act == "since":
            return Effect((content.claim, *content.belief.body, *self.beliefs_in(move)))
        return None if act == "why" else Effect((content,))

    def who_won(self) -> str:
        return self.proponent if self.reply_tree.is_in() else self.opponent

    def outcome(self) -> Outcome:
        trees = self.reply_tree.drawn_later(lambda tree: tree.trees()[0])
        if self.reply_tree.is_in():
            how = "has conceded" if self.finished else "has no attack standing against"
            return Outcome("won", f"{self.opponent} {how} {self.topic}.", self.topic, trees=trees)
        how = "retracted" if self.finished else "not upheld" if self.made else "not claimed"
        reason = f"{self.proponent} has {how} {self.topic}."
        if self._is_countered():
            reason += f" It conflicts with {complement(self.topic)}, which {self.opponent} upheld."
        return Outcome("lost", reason, trees=trees)

    def explain(self, outcome: Outcome, words: Narrator) -> Iterator[str]:
        won = outcome.verdict == "won"
        yield explaining.result(self.topic, self.participants, won, self.finished, words)
        yield from explaining.exchanges(self.made, self.reply_tree, words)
        if won:
            said = Index(belief for move in self.made.values() for belief in self.beliefs_in(move))
            if caveat := semantics_of(self.ground).caveat(self.program(said), self.topic):
                yield caveat
        else:
            yield explaining.opposite(self.opponent, self._is_countered(), self.ground.transposed)

    def given(self) -> Iterable[str]:
        return self.ground.strict

    def beliefs_in(self, move: Move) -> Iterable[Belief]:
        support = move.content.support if move.act == "since" else ()
        return [belief for belief in support if not self.ground.strict.holds(belief)]

    def _is_countered(self) -> bool:
        """Whether an argument for the topic's complement stands against the first move."""
        return any(
            self.made[n].target == 1 and self.reply_tree.is_in(n) for n in self._counter_claims
        )

    def _fits(self, move: Move, target: Move) -> bool:
        """Whether a move's act and content suit a target."""
        act, content = move.act, move.content
        if act not in self.replies[target.act]:
            return False
        if act == "since":
            return content.level <= self.attacking_claims(target).get(content.claim, -1)
        return content in self.doubtful(target) or (act != "why" and content == _claim_of(target))

    def _check_since(self, move: Move, since: Since) -> None:
        belief = since.belief
        if not belief.level and belief.body and not self.ground.strict.holds(belief):
            raise self._illegal("strict", f"`{belief.rule}` is not in the common ground")
        if (move.speaker, "retract", since.claim) in self._said:
            raise self._illegal("retracted", f"the speaker has retracted `{since.claim}`")
        if (move.speaker, "since", since.claim) in self._said:
            self._check_line(move, since)

    def _check_line(self, move: Move, since: Since) -> None:
        """Refuse an argument that leans on its own claim, or that is repeated in its line."""
        supporting, burden = True, self.burden(move.act, move.target)
        for earlier in map(self.made.__getitem__, self.reply_tree.line(move.target)):
            if earlier.speaker != move.speaker:
                supporting = supporting and earlier.act == "why"
                if not supporting and move.speaker != burden:
                    return
            elif earlier.act == "since" and earlier.content.claim == since.claim:
                # Under last link, a weaker argument for a claim can lead to a stronger one.
                if supporting and since.level <= earlier.content.level:
                    reason = f"`{since.claim}` would lean on itself in move {earlier.number}"
                    raise self._illegal("circular", reason)
                if earlier.content == since and move.speaker == burden:
                    reason = f"{burden} has used this argument in move {earlier.number}"
                    raise self._illegal("line", reason)

    def _illegal(self, rule: str, reason: str) -> IllegalMove:
        return IllegalMove(f"{self.name}.{rule}", reason)


def _claim_of(move: Move) -> str:
    return move.content.claim if move.act == "since" else move.content
