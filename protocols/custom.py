"""A protocol that a scenario declares: Amgoud et al.'s speech acts, Reply and WFM, as tables."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, cast

from pydantic import Field, JsonValue, SerializerFunctionWrapHandler, StrictBool, model_serializer

from .errors import BadInput, IllegalMove, under
from .explain.narration import Narrator
from .forking import Frozen
from .limits import Model
from .logic.defeasible import Argument, Belief, read_argument, read_beliefs, read_literal
from .logic.defeasible.search.derivations import flaw_of
from .logic.syntax.literals import complement
from .moves import Effect, Move, shown
from .outcomes import Outcome
from .protocol import Protocol, Setup
from .reply_trees import MARKS, Force, ReplyTree
from .turns import check_acts, malformed

Kind = Literal["topic", "target", "belief", "argument", "none"] | tuple[str | int | float, ...]
"""What an act carries: one of these kinds of content, or one of the values listed."""


class CustomSettings(Frozen, Model):
    """The scenario keys that declare a protocol."""

    replies: dict[str, tuple[str, ...]] = Field(min_length=1)
    content: dict[str, Kind] = Field(default_factory=dict[str, Kind])
    opens: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()
    retracts: tuple[str, ...] = ()
    self_replies: StrictBool = True
    attacks: tuple[str, ...] = ()
    surrenders: tuple[str, ...] = ()
    relevant: StrictBool = False

    @model_serializer(mode="wrap")
    def _without_unused(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Leave the keys of a contest out of the log unless they are used."""
        optional = ("attacks", "surrenders", "relevant")
        return {key: value for key, value in dump(self).items() if value or key not in optional}


class Custom(Protocol, shared="replies _last", shallow="_contents"):
    """`custom`: the protocol that a scenario's own keys declare."""

    name = "custom"
    verdicts = ("ended", "won", "lost")
    marks = MARKS
    Settings = CustomSettings
    # The acts of Amgoud et al.'s negotiation, which most declared protocols borrow.
    forces = {**Protocol.forces, "offer": "Asserting", "refuse": "Disagreeing"}  # noqa: RUF012
    # A dialogue is not empty (Def. 6), so silence ends it only after the first move.
    ends_in_silence = False
    tolerates_loss = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.settings: CustomSettings = setup.settings
        self.replies = dict(self.settings.replies)
        self._last: Move | None = None
        self._contents: dict[int | None, Any] = {}
        self._check_settings()
        self.reply_tree = ReplyTree() if self.settings.attacks else None
        if any(kind in ("belief", "argument") for kind in self.settings.content.values()):
            self.logic = "defeasible"
        if "argument" in self.settings.content.values():
            self.topic = read_literal(setup.topic, edition=setup.edition)
        elif not self.topic.strip():
            raise BadInput("the topic is blank")

    def _check_settings(self) -> None:
        settings = self.settings
        for key in ("content", "opens", "ends", "commits", "retracts", "attacks", "surrenders"):
            check_acts(getattr(settings, key), self.replies, key)
        for act, kind in self.settings.content.items():
            with under("content", act):
                if not kind:
                    raise BadInput("list at least one value")
                super().read(act, kind)
                if kind == "none" and act in (*settings.commits, *settings.retracts):
                    raise BadInput("an act that changes the commitment store needs content")
                if kind == "target" and act in self.opening_acts():
                    raise BadInput("an opening act has no target to take its content from")
        if both := [act for act in settings.retracts if act in settings.commits]:
            raise BadInput(f"`{both[0]}` cannot both commit and retract", key=("retracts",))
        if both := [act for act in settings.surrenders if act in settings.attacks]:
            raise BadInput(f"`{both[0]}` cannot both attack and surrender", key=("surrenders",))
        if (settings.surrenders or settings.relevant) and not settings.attacks:
            raise BadInput("`surrenders` and `relevant` need an act that attacks", key=("attacks",))

    def read(self, act: str, content: object) -> Any:
        kind = self.settings.content.get(act)
        if kind == "argument" or (kind == "target" and self._is_argument(content)):
            return read_argument(content, self.setup.edition)
        if kind == "belief":
            return content if type(content) is Belief else _read_belief(act, content, self.setup)
        if kind == "topic" and content in (None, self.setup.topic):
            return self.topic
        return super().read(act, content)

    def _is_argument(self, content: object) -> bool:
        if isinstance(content, str):
            return content.startswith("<{") and "argument" in self.settings.content.values()
        return isinstance(content, Argument | dict)

    def write(self, content: Any) -> JsonValue:
        return content.to_dict() if isinstance(content, Argument) else super().write(content)

    def check(self, move: Move) -> None:
        settings, act, target = self.settings, move.act, move.target
        if (fault := self._ill_formed(move)) is not None:
            raise malformed(fault)
        if target is None:
            if settings.opens and act not in settings.opens:
                raise IllegalMove("custom.opens", f"`{act}` cannot open the dialogue")
        elif self.turn_manager.speaker_of(target) == move.speaker and (
            self._force(act) or not settings.self_replies
        ):
            raise IllegalMove("custom.self-reply", f"move {target} is the speaker's own")
        elif self._is_irrelevant(act, target):
            reason = f"an attack on move {target} would not change the status of move 1"
            raise IllegalMove("custom.relevant", reason)
        if act in settings.retracts:
            for item in _items(move.content):
                if not self.commitments.holds(move.speaker, item):
                    reason = f"`{item}` is not in the speaker's commitment store"
                    raise IllegalMove("custom.retracts", reason)

    def _force(self, act: str) -> Force:
        if act in self.settings.attacks:
            return "attacks"
        return "surrenders" if act in self.settings.surrenders else ""

    def _is_irrelevant(self, act: str, target: int) -> bool:
        tree = self.reply_tree
        # An agent that has missed a move cannot tell, and leaves it to the referee.
        if not (self.settings.relevant and tree and len(tree.replies) == self.turn_manager.moves):
            return False
        return bool(self._force(act)) and not tree.is_relevant(target)

    def _ill_formed(self, move: Move) -> str | None:
        """Why a move's content does not suit its act, if it does not (Def. 2)."""
        act, content = move.act, cast(object, move.content)
        match self.settings.content.get(act):
            case "topic" if content != self.topic:
                return f"`{act}` takes the topic, `{self.topic}`"
            case "none" if content is not None:
                return f"`{act}` takes no content"
            case "argument" if flaw := flaw_of(move.content, self.setup.limits):
                return f"`{act}` takes an argument, and this one is {flaw.replace('-', ' ')}"
            case "target" if move.target is None or self._contents.get(move.target) != content:
                return f"`{act}` takes the content of the move that it replies to"
            case tuple(values) if content not in values:
                return f"`{act}` takes one of {', '.join(map(str, values))}"
            case _ if content is None and act in (*self.settings.commits, *self.settings.retracts):
                return f"`{act}` changes the commitment store, so it needs content"
            case _:
                return None

    def apply(self, move: Move) -> Effect | None:
        self._last, self.ends_in_silence = move, True
        self.finished = move.act in self.settings.ends
        if self.reply_tree:
            force = self._force(move.act) if move.target else ""
            words = f"{move.speaker}: {move.act} {shown(move.content)}".rstrip()
            self.reply_tree.add(move.number, move.target, force, words)
        if "target" in self.settings.content.values():
            self._contents[move.number] = move.content
        if move.act in self.settings.commits:
            return Effect(commits=_items(move.content))
        return Effect(retracts=_items(move.content)) if move.act in self.settings.retracts else None

    def skip_to(self, number: int) -> None:
        self._last, self.ends_in_silence = None, True

    def outcome(self) -> Outcome:
        """A contest is won if move 1 is in. Elsewhere, a final move is the outcome's claim."""
        if tree := self.reply_tree:
            opener, trees = self.participants[0], tree.trees()
            if tree.is_in():
                return Outcome("won", f"{opener}'s first move is in.", self.topic, trees=trees)
            reason = f"{opener}'s first move is out." if tree.replies else "Nothing has been said."
            return Outcome("lost", reason, trees=trees)
        last = self._last
        if last is None or (self.replies[last.act] and not self.finished):
            return Outcome("ended", "The dialogue ended in silence.")
        word = last.act if last.content is None else f"{last.act} {last.content}"
        return Outcome("ended", f"{last.speaker} had the last word: {word}.", claim=word)

    @property
    def is_contest(self) -> bool:
        return self.reply_tree is not None or type(self).who_won is not Custom.who_won

    def who_won(self) -> str | None:
        """The opener, or else whoever made the earliest attack on move 1 that is still in."""
        if not (tree := self.reply_tree):
            return None
        attacks = (n for n, reply in tree.replies.items() if reply[:2] == (1, "attacks"))
        winning = next(filter(tree.is_in, (1, *attacks)), None)
        return self.turn_manager.speaker_of(winning) if winning else None

    def explain(self, outcome: Outcome, words: Narrator, /) -> Iterable[str]:
        if not (tree := self.reply_tree) or not words.moves:
            return super().explain(outcome, words)
        moves = {move.number: move for move in words.moves}

        def told(number: int) -> str:
            move, force = moves[number], tree.replies[number].force
            verb = {"attacks": "attacked", "surrenders": "gave way to"}.get(force, "replied to")
            said = "" if move.content is None else f": {words.argument(move.content, False)}"
            deed = f"{verb} move {move.target} with `{move.act}`{said}"
            return f"In move {number}, {move.speaker} {deed}."

        opener, about = self.participants[0], words.argument(self.topic)
        fate = "stands" if tree.is_in() else "has an attack standing against it"
        result = f"{opener} {outcome.verdict} the dispute over {about}: the first move {fate}."
        return [result, *tree.account(told)]

    def beliefs_in(self, move: Move) -> Iterable[str]:
        disclosing = self.settings.content.get(move.act) in ("belief", "argument")
        return _items(move.content) if disclosing else ()

    def opening_acts(self) -> Sequence[str]:
        return self.settings.opens or super().opening_acts()

    def contents(self, act: str, beliefs: Any, target: Move | None) -> Iterable[Any]:
        about: object = target and target.content
        match self.settings.content.get(act):
            case "topic":
                return (self.topic,)
            case "target":
                return (about,)
            case "none":
                return (None,)
            case "belief":
                return sorted(beliefs)
            case "argument":
                steps = (
                    [*sorted(about.strict), *about.beliefs] if isinstance(about, Argument) else ()
                )
                rivals = [complement(belief.head) for belief in steps]
                claims = dict.fromkeys([self.topic, complement(self.topic), *rivals])
                return [argument for claim in claims for argument in beliefs.arguments(claim)]
            case tuple(values):
                return values
            case _ if isinstance(about, Argument):
                return (about.claim,)
            case _:
                return super().contents(act, beliefs, target)

    def position(self, moves: Sequence[Move]) -> Hashable:
        if self.reply_tree:
            return None
        # No rule looks at a move's own target, or at the order of moves that are equally old.
        age = self.turn_manager.age
        said = Counter((m.speaker, m.act, m.content, m.hearers, age(m.number)) for m in moves)
        stores = tuple(self.commitments.values()) if self.settings.retracts else ()
        return frozenset(said.items()), stores, self.finished, self.outcome().claim


def _read_belief(act: str, content: object, setup: Setup) -> Belief:
    beliefs = read_beliefs(content, edition=setup.edition) if isinstance(content, str) else []
    if len(beliefs) != 1:
        raise BadInput(f"`{act}` takes one belief")
    return beliefs[0]


def _items(content: object) -> Sequence[str]:
    """Content as commitments: an argument's support, a list's members, or the thing itself."""
    if isinstance(content, Argument):
        return content.beliefs
    members = cast(tuple[object, ...], content) if isinstance(content, tuple) else (content,)
    return [member if isinstance(member, str) else str(member) for member in members]
