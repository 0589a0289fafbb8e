"""Monte Carlo tree search over an agent's own moves, against a model of the others."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import inf, log, sqrt

from ...protocols import AgentFailed, BadInput, IllegalMove, Move, Setup
from ...protocols.errors import under
from ..family import Family
from ..imagining import assumed
from ..stepping import Stepper
from ..view import View

Line = tuple[Move | None, ...]
"""The agent's own choices in a rollout. None is a pass."""
_HORIZON = 200
"""After this many offers of the floor, a rollout is won by whoever is ahead."""


class Lookahead:
    """A strategy that makes the move that wins most often in imagined dialogues.

    The others play the protocol's default strategy on the beliefs in `model`. This agent plays
    that strategy too, once a rollout leaves the search tree and where it finds no way to win.
    """

    def __init__(self, model: Mapping[str, object] | None = None, rollouts: int = 64) -> None:
        if type(rollouts) is not int or rollouts < 1:
            raise BadInput("expected a whole number, at least 1", key=("rollouts",))
        self.model: Mapping[str, object] = {} if model is None else model
        self.rollouts = rollouts

    def check(self, family: Family, setup: Setup) -> None:
        """Refuse a scenario that it could not play in."""
        if not family.protocol(setup).is_contest:
            raise BadInput(f"`lookahead` plays to win, and {family.protocol.name} has no winner")
        with under("model"):
            for name, profile in assumed(self.model, family, setup).items():
                if callable(profile.strategy):
                    reason = "give a strategy's name; for code of your own, use `view.imagine`"
                    raise BadInput(reason, key=(name, "strategy"))

    def __call__(self, view: View) -> Move | None:
        root = view.imagine(self.model)
        search = _Search(view.name)
        choices = search.choices(root, ())
        if len(choices) == 1:
            return choices[0]
        line, streak = Line(), 0
        for _ in range(self.rollouts):
            game = root.fork(view.rng.getrandbits(48))
            # A line that wins by chance is tried again, until it has won many times running.
            line, won, certain = search.rollout(game, line if streak else ())
            streak = streak + 1 if won else 0
            if (won and certain) or streak > self.rollouts // 8:
                return line[0]
            if () in search.lost:
                break
        return max(choices, key=lambda move: search.wins[move,] / (search.visits[move,] + 1))


class _Search:
    """A search tree of the agent's own choices, which grows by one in each rollout (UCT)."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._choices: dict[tuple[tuple[Move, ...], Line], list[Move | None]] = {}
        self.visits = Counter[Line]()
        self.wins = Counter[Line]()
        self.lost: set[Line] = set()
        """The lines that are sure to lose, however they go on."""

    def choices(self, game: Stepper[View], line: Line) -> list[Move | None]:
        """The agent's choices now. The default strategy's comes first, so that it wins ties."""
        if (key := (game.moves, line)) not in self._choices:
            usual: list[Move | None] = []
            with suppress(AgentFailed, IllegalMove):
                move = (trial := game.fork()).step()
                _check_limits(trial)
                usual = [move and move.having(0, (), ())]
            passing = [None] if game.state.ends_in_silence else []
            self._choices[key] = list(dict.fromkeys([*usual, *game.options(), *passing])) or [None]
        return self._choices[key]

    def rollout(self, game: Stepper[View], repeat: Line) -> tuple[Line, bool, bool]:
        """Play down the tree or along `repeat`, and then to the end.

        Return the line taken, whether the agent won, and whether chance played no part in that.
        """
        line, path, draws = Line(), list[Sequence[Move | None]](), game.draws()
        in_tree = is_leaf = True
        try:
            for _ in range(_HORIZON):
                if game.finished:
                    break
                if game.speaker == self._name and in_tree:
                    path.append(choices := self.choices(game, line))
                    due = repeat[len(line) : len(line) + 1]
                    line += due if due and due[0] in choices else (self._best(line, choices),)
                    in_tree = len(choices) == 1 or (self.visits[line] > 0 and line != repeat)
                    game.play(line[-1])
                else:
                    is_leaf = is_leaf and game.speaker != self._name
                    game.step()
            _check_limits(game)
            won, certain = game.state.who_won() == self._name, game.draws() == draws
        except (AgentFailed, IllegalMove):
            won = certain = False  # The model has left someone with no move, so it shows nothing.
        for length in range(len(line) + 1):
            self.visits[line[:length]] += 1
            self.wins[line[:length]] += won
        if certain and is_leaf and not won:
            self.lost.add(line)
            for length, choices in reversed(list(enumerate(path))):
                if all((*line[:length], move) in self.lost for move in choices):
                    self.lost.add(line[:length])
        return line, won, certain

    def _best(self, line: Line, choices: Sequence[Move | None]) -> Move | None:
        def bound(move: Move | None) -> float:
            if (*line, move) in self.lost:
                return -inf
            if not (visits := self.visits[*line, move]):
                return inf
            return self.wins[*line, move] / visits + sqrt(log(self.visits[line]) / visits)

        return max(choices, key=bound)


def _check_limits(game: Stepper[View]) -> None:
    """A limit is no loss. It stops the agent, as it would in any other reasoning."""
    if (limit := game.referee.limit) and limit.limit != "moves":
        raise limit
