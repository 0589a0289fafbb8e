"""From what a person or a language model types to a legal move."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from unicodedata import normalize

from ...protocols import IllegalMove, Move
from ...protocols.explain.text import printable
from ...protocols.turns import malformed
from ..mind import Mind
from ..view import View, seat_of
from .describing import as_typed, may_pass, situation_of

_TYPED = r'(.*?)(?: --re (\d{1,9}))?(?: --to ((?>%s|[^"])+?))?(?: --re (\d{1,9}))?$'
_FENCED = re.compile(r"```(?:[a-z]*\n)?(.*?)```", re.S)
_EMPHASIS = re.compile(r"(`|\*\*)(.*)\1\.?")
_NUMBER = re.compile(r"(?:option )?(?:\(?(\d{1,9})\)?\.?|\[(\d{1,9})\]\s*(\S*).*)", re.I)
_LEAD = r"(?:%s|answer|move|option):\s*|\d{1,9}[.)] "


def read_move(view: View, line: str, menu: Sequence[Move] | None = None) -> Move:
    """The legal move that some text stands for. Otherwise `IllegalMove` names the rule.

    The text is a number in `menu`, which by default is `view.options()`, or it has the form
    `ACT [CONTENT] [--re MOVE] [--to NAME, NAME]`. Letter case, a full stop, a code fence and the
    speaker's name are forgiven, as are lines before the last. Content in brackets or braces may
    be JSON. A move that needs a target replies to the latest move that it may.
    """
    options, refusals = view.options(), list[IllegalMove]()
    text = _answer_in(view, line)
    if number := _NUMBER.fullmatch(text):
        menu, place = options if menu is None else menu, int(number[1] or number[2])
        if not 1 <= place <= len(menu):
            raise malformed(f"there is no option {place}")
        act = _spelling(number[3] or "", [*view.state.replies])
        if act in view.state.replies and act != menu[place - 1].act:
            raise malformed(f"option {place} is not `{act}`")
        return menu[place - 1]
    # Content may end in a full stop, or run over several lines.
    for attempt in dict.fromkeys([text, text.removesuffix("."), _unfenced(line)]):
        try:
            move = _aimed(view, _parsed(view, attempt, options))
            Mind.of(view).vet(move)
            return move
        except IllegalMove as refusal:
            refusals.append(refusal)
    worded = situation_of(seat_of(view), options).menu  # A family may word its options in prose.
    if len(meant := [move for move in worded if _plain(worded[move]) == _plain(text)]) == 1:
        return meant[0]
    raise next((r for r in refusals if r.rule != malformed("").rule), refusals[0])


def read_reply(view: View, line: str, menu: Mapping[Move, str]) -> Move | None:
    """The move that a reply to this menu stands for, as in `read_move`, or None for a pass."""
    answer = _plain(re.sub(r"^\[\d+\](?=.*\w)", "", _answer_in(view, line)))
    if len(named := [move for move in menu if _plain(menu[move]) == answer]) == 1:
        return named[0]
    if answer != "pass" or "pass" in view.state.replies:
        return read_move(view, line, list(menu))
    if not may_pass(view.state, view.turn, view.options):
        raise malformed("you cannot stay silent now")
    return None


def _unfenced(text: str) -> str:
    return normalize("NFC", [text, *_FENCED.findall(text)][-1].strip())


def _answer_in(view: View, text: str) -> str:
    """The last line, without what a writer puts round it."""
    text = _unfenced(text).rpartition("\n")[2].strip()
    for _ in range(2):  # The emphasis may be outside the lead, or inside it.
        text = marked[2] if (marked := _EMPHASIS.fullmatch(text)) else text
        text = re.sub(rf"^(?:{_LEAD % re.escape(view.name)})", "", text, flags=re.I)
    return text


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix(".")


def _parsed(view: View, text: str, options: Sequence[Move]) -> Move:
    # A name may hold commas, quotes or anything else, so the known ones are matched whole.
    spelt = {printable(name).strip() or repr(name): name for name in view.state.participants}
    spelt |= {name: name for name in spelt.values() if name == name.strip()}
    known = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True)))
    said, before, names, after = re.findall(_TYPED % known, text, re.S | re.I)[0]
    named: list[str] = re.findall(rf"\s*({known}|[^,]+?)\s*(?:,|$)", names)
    hearers = [spelt.get(name) or _spelling(name, view.state.participants) for name in named]
    target = int(before or after) if before or after else None

    if meant := _option_meant(view, said, options):
        # The same words may be a reply to several moves, or be said to several agents.
        fitting = (m for m in meant if target in (None, m.target) and not hearers)
        if option := max(fitting, key=lambda m: (m.target or 0, len(m.hearers)), default=None):
            return option
        return view.move(meant[0].act, meant[0].content, target, hearers)
    act, _, rest = said.partition(" ")
    content: object = rest.strip() or None
    if rest.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            content = json.loads(rest)
    return view.move(_spelling(act, [*view.state.replies]), content, target, hearers)


def _option_meant(view: View, said: str, options: Sequence[Move]) -> list[Move]:
    """The options with this act and content, as a menu or `str` writes them, in any letter case."""
    forms = {m: (as_typed(view.state, m), str(m).removeprefix(f"{m.speaker}: ")) for m in options}
    exact = [move for move in options if said in forms[move]]
    alike = exact or [move for move in options if _plain(said) in map(_plain, forms[move])]
    return alike if len({forms[move] for move in alike}) == 1 else []


def _spelling(word: str, known: Sequence[str]) -> str:
    return word if word in known else next((k for k in known if _plain(k) == _plain(word)), word)


def _aimed(view: View, move: Move) -> Move:
    try:
        return view.check(move)
    except IllegalMove as refusal:
        if refusal.rule != "turns.7.target" or move.target:
            raise
        refusals = [refusal]
    for earlier in reversed(Mind.of(view).heard):
        try:
            return view.check(move._replace(target=earlier.number))
        except IllegalMove as refusal:
            refusals.append(refusal)
    # The protocol's own objection says more than that some move was the wrong one to reply to.
    raise next((r for r in refusals if not r.rule.startswith("turns.")), refusals[:2][-1])
