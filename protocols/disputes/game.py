"""What the discussion games over an abstract framework have in common."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

from ..errors import IllegalMove
from ..explain.narration import Narrator, few
from ..explain.trees import Row, Tree
from ..logic.abstract.logic import ABSTRACT
from ..logic.abstract.statements import names_in, read_statement, spelt
from ..moves import Effect, Move
from ..outcomes import Outcome
from ..protocol import Protocol, Setup
from ..reply_trees import ReplyTree
from ..turns import Turns, malformed

_ATTACKS = ("claim", "counter")
_MOST_SHOWN, _END_OF_LINE = 200, 12


class DiscussionGame(Protocol, shallow="claimed countered conceded retracted"):
    """A game in which the proponent claims arguments and the opponent counters them.

    Whoever falls silent loses. A move that attacks says `b attacks a`, and any other names one
    argument. The referee knows no more of the framework than that.
    """

    logic = "abstract"
    verdicts = ("won", "lost")
    closing_acts = ("concede",)
    terms: Mapping[str, str] = {
        "claim": "The proponent puts forward an argument, and must defend it.",
        "counter": "The opponent attacks a claim with an argument.",
        "concede": "The opponent accepts a claim.",
        "won": "The proponent has answered every counter.",
        "lost": "The proponent could not defend the topic.",
        "in": "An argument that is accepted, because all of its attackers are out.",
        "out": "An argument that is rejected, because one of its attackers is in.",
        "undecided": "An argument that is neither in nor out, as where two attack only each other.",
    }
    forces: Mapping[str, str] = {"concede": "Agreeing", "retract": "Agreeing"}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.proponent, self.opponent = self._two_agents()
        self.topic = ABSTRACT.claim(setup.topic)
        (self.subject,) = names_in(self.topic)
        """The topic as a framework names it, which is without quotes."""
        self.reply_tree = ReplyTree()
        """The claims and counters, each with the argument that it puts forward."""
        self.claimed: dict[str, int] = {}
        """Each argument that has been claimed, with the move that first did so."""
        self.countered: dict[str, int] = {}
        """Each argument that has been used as a counter, with the move that first did so."""
        self.conceded: set[str] = set()
        """The claims that the opponent has conceded."""
        self.retracted: set[str] = set()
        """The counters that the opponent has retracted."""
        self.unanswered: int | None = None
        """The counter that the proponent must answer now."""
        self._contradiction: tuple[str, str] | None = None
        """The argument that lost the proponent the game at once, and how."""

    def objection(self, turns: Turns) -> str | None:
        return None if turns == self.turns else f"its rules fix the turns: {self.turns}"

    def may_speak(self, participant: str) -> bool:
        return (participant == self.proponent) == (self.unanswered is not None or not self.claimed)

    def argument_of(self, number: int | None) -> str | None:
        """The argument that a claim or a counter put forward."""
        reply = self.reply_tree.replies.get(number or 0)
        return reply.content if reply else None

    def read(self, act: str, content: object) -> Any:
        return spelt(*read_statement(content))

    def check(self, move: Move) -> None:
        if not self.may_speak(move.speaker):
            raise self._illegal("turn", f"it is not {move.speaker}'s move")
        if (move.act == "claim") != (move.speaker == self.proponent):
            raise self._illegal("role", "the proponent only claims, and the opponent never does")
        if not self.claimed and move.content != self.topic:
            raise self._illegal("opening", f"the first move claims the topic, `{self.topic}`")
        if move.act == "claim" and move.target != self.unanswered:
            raise self._illegal("target", f"a claim answers the counter in move {self.unanswered}")
        attacks, about = self.claimed and move.act in _ATTACKS, self.argument_of(move.target)
        if attacks and names_in(move.content)[1:] != (about,):
            form = f"... attacks {spelt(about or '?')}"
            raise malformed(f"this `{move.act}` takes an attack, `{form}`")

    def apply(self, move: Move) -> Effect | None:
        argument = names_in(move.content)[0]
        if move.act == "retract":
            self.retracted.add(argument)
            return Effect(retracts=spelt(argument))
        if move.act == "concede":
            self.conceded.add(argument)
            self.finished = argument == self.subject
            return Effect(spelt(argument))
        claiming = move.act == "claim"
        if argument in (self.countered if claiming else self.claimed):
            self._end(argument, "is both claimed and countered")
        (self.claimed if claiming else self.countered).setdefault(argument, move.number)
        self.unanswered = None if claiming else move.number
        # A claim that contradicts the proponent answers nothing.
        force = "" if claiming and self.finished else "attacks"
        self.reply_tree.add(move.number, move.target, force, argument)
        return Effect(spelt(argument))

    def who_won(self) -> str:
        standing = self.claimed and self.unanswered is None and not self._contradiction
        return self.proponent if standing else self.opponent

    def outcome(self) -> Outcome:
        reason, trees = self._reason(spelt, self.topic), self.reply_tree.drawn_later(_rows)
        if self.who_won() == self.proponent:
            return Outcome("won", reason, self.topic, trees=trees)
        return Outcome("lost", reason, trees=trees)

    def _reason(self, named: Callable[[str], str], topic: str) -> str:
        if self.who_won() == self.proponent:
            ending = "conceded" if self.finished else "no counter left standing against"
            return f"{self.opponent} has {ending} {topic}."
        if self._contradiction:
            return f"{named(self._contradiction[0])} {self._contradiction[1]}."
        if counter := self.argument_of(self.unanswered):
            return f"{self.proponent} has not answered {named(counter)}."
        return f"{self.proponent} has not claimed {topic}."

    def trees(self) -> tuple[Tree, ...]:
        """The whole tree or, in the midst of a long game, the end of the line being argued."""
        replies = self.reply_tree.replies
        if self.finished or len(replies) <= _MOST_SHOWN:
            return self.forest()
        line = list(islice(self.reply_tree.line(next(reversed(replies))), _END_OF_LINE))
        rows = list[Row]()
        for depth, number in enumerate(reversed(line)):
            mark = "U" if (len(line) - depth) % 2 else "D"
            relation = "attacks" if number > 1 else ""
            rows.append(Row(depth, spelt(replies[number].content), mark, relation))
        return (Tree(rows),)

    def forest(self) -> tuple[Tree, ...]:
        return self.outcome().trees

    def explain(self, outcome: Outcome, words: Narrator) -> Iterable[str]:
        def quoted(name: str) -> str:
            return f"“{words.glossary.get(spelt(name), name)}”"

        def told(move: Move) -> str:
            attacker, target = map(quoted, names_in(move.content))
            verb = "answered" if move.act == "claim" else "countered"
            return f"In move {move.number}, {move.speaker} {verb} {target} with {attacker}."

        result = f"{self.proponent} {outcome.verdict} the dispute over {quoted(self.subject)}."
        yield f"{result} {self._reason(quoted, 'it')}"
        attacks = [move for move in words.moves[1:] if move.act in _ATTACKS]
        if outcome.verdict == "lost" and attacks:
            line = set(self.reply_tree.line(attacks[-1].number))
            attacks = [move for move in attacks if move.number in line]
        yield from few(attacks, told, "attack")

    def says_something(self, move: Move) -> bool:
        return True

    def beliefs_in(self, move: Move) -> Iterable[str]:
        names = names_in(move.content) if move.act in _ATTACKS else ()
        return dict.fromkeys([spelt(names[0]), move.content]) if names else ()

    def _illegal(self, rule: str, reason: str) -> IllegalMove:
        return IllegalMove(f"{self.name}.{rule}", reason)

    def _end(self, argument: str, how: str) -> None:
        self._contradiction, self.finished = (argument, how), True


def _rows(tree: ReplyTree) -> Iterable[Row]:
    for depth, number in tree.in_reading_order():
        _, force, argument = tree.replies[number]
        relation = (force or "contradicts a counter") if depth else ""
        yield Row(depth, spelt(argument), "U" if force and tree.is_in(number) else "D", relation)
