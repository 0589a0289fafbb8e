"""A family in a package of its own, with a logic whose syntax is nothing like ours."""

from random import Random

from argusim.agents import Family
from argusim.protocols import BadInput, Effect, IllegalMove, Outcome, Protocol
from argusim.protocols.logic import Answer, Logic, Theory


class Tallies(Logic):
    """A belief is `yes:MOTION/REASON` or `no:MOTION/REASON`."""

    name = "tallies"

    def claim(self, text, limits=None):
        if not text.strip().startswith(("yes:", "no:")):
            raise BadInput(f"`{text}` takes no side")
        return text.strip()

    def theory(self, beliefs, limits):
        return Reasons(sorted(set(beliefs)))


class Reasons(tuple, Theory):
    def query(self, question):
        return Tally(question, lead(self, question))


class Tally(Answer):
    reason = "The reasons were counted."

    def __init__(self, question, lead):
        self.question, self.answer = question, "yes" if lead > 0 else "no"


def lead(reasons, motion):
    return sum(1 if r.startswith("yes:") else -1 for r in reasons if f":{motion}/" in r)


def outcome_of(reasons, motion):
    count = lead(set(reasons), motion)
    return Outcome("carried" if count > 0 else "lost", f"The lead is {count}.", claim=motion)


class Ballot(Protocol):
    name = "ballot"
    logic = "tallies"
    verdicts = ("carried", "lost")
    replies = {"move": ["urge", "pass"], "urge": [], "pass": []}  # noqa: RUF012

    def __init__(self, setup):
        super().__init__(setup)
        self.urged, self.passes = [], 0

    def address(self, move):
        return (1 if move.number > 1 else None), move.hearers

    def check(self, move):
        if move.act == "urge" and move.content in self.urged:
            raise IllegalMove("ballot.repeated", "that reason was given")

    def apply(self, move):
        self.passes = (self.passes + 1) * (move.act == "pass")
        self.finished = self.passes == len(self.participants)
        self.urged += self.beliefs_in(move)
        return Effect(self.beliefs_in(move))

    def beliefs_in(self, move):
        return [move.content] * (move.act == "urge")

    def outcome(self):
        return outcome_of(self.urged, self.topic)

    def contents(self, act, beliefs, target):
        return [b for b in beliefs if f":{self.topic}/" in b] if act == "urge" else [None]


def candid(view):
    return next((move for move in view.options() if move.act != "pass"), view.move("pass"))


def judge(state, profiles):
    return outcome_of([belief for profile in profiles for belief in profile.beliefs], state.topic)


def voters(seed, reasons=4):
    rng = Random(seed)
    hands = ([f"{rng.choice(['yes', 'no'])}:m/{who}{n}" for n in range(reasons)] for who in "ab")
    agents = {who: {"beliefs": hand} for who, hand in zip("ab", hands, strict=True)}
    return {"protocol": "ballot", "topic": "m", "agents": agents}


TALLIES = Tallies()
BALLOT = Family(Ballot, {"candid": candid}, judge=judge)
