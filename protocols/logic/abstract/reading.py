"""The files that frameworks come in."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from ...errors import BadInput, suggestion
from ...limits import Budget, Limits
from .graphs import Graph
from .statements import EXPECTED, NAME, STATEMENT, name_in

Numbered = tuple[Iterable[str], Graph]
_Attack = tuple[str, str, int]
"""An attacker, its target, and the place in the text that says so."""

_FACT = rf"arg\s*+\(\s*+({NAME})\s*+\)|att\s*+\(\s*+({NAME})\s*+,\s*+({NAME})\s*+\)"
_ITEM = re.compile(
    rf"[#%].*+|(?:{_FACT})(?:\s*+\.)?|{STATEMENT}(?=[^\S\n]*+(?:[;#%]|$))|(?P<other>[^\s;])", re.M
)
_HEADER = re.compile(r"(?:\s|#.*+)*+(p[ \t]+af[ \t]+([0-9]{1,18})[ \t]*(?:#.*)?$)?", re.M | re.I)
_PAIRS = re.compile(r"(?:\s++|#.*+|[0-9]{1,18}+[ \t]++[0-9]{1,18}+(?=[ \t]*+(?:#|$)))*+", re.M)


def read_framework(text: str, limits: Limits, suffix: str = "") -> Numbered:
    """The arguments and their graph. Under any other suffix, the text is a list of beliefs."""
    text = re.sub(r"\r\n?", "\n", text)
    if suffix in (".af", ".i23"):
        return _iccma(text, limits)
    readers: dict[str, Callable[[str], Numbered]] = {".tgf": _tgf, ".xaif": _xaif, ".json": _xaif}
    return readers[suffix](text) if suffix in readers else _statements(text, suffix == ".apx")


def _statements(text: str, aspartix: bool) -> Numbered:
    """An ASPARTIX file declares its arguments. Elsewhere an attack makes both of its own known."""
    names, attacks = list[str](), list[_Attack]()
    for item in _ITEM.finditer(text):
        argument, attacker, target, first, second, other = item.groups()
        if other or (aspartix and first):
            expected = "expected `arg(a).` or `att(a,b).`" if aspartix else EXPECTED
            raise _fault(expected, text, item.start())
        if second or target:
            attack = name_in(attacker or first), name_in(target or second), item.start()
            attacks.append(attack)
            names += () if aspartix else attack[:2]
        elif argument or first:
            names.append(name_in(argument or first))
    return _numbered(names, attacks, text)


def _tgf(text: str) -> Numbered:
    """What follows an argument or an attack on its line is a label, which is not read."""
    if not (divider := re.search(r"^[ \t]*#[ \t]*$", text, re.M)):
        raise BadInput("expected the arguments, then a line with only `#`, then the attacks")
    attacks: list[_Attack] = []
    for line in re.compile(r"([^\s#]\S*)[ \t]*(\S*).*|#.*").finditer(text, divider.end()):
        if line[2]:
            attacks.append((line[1], line[2], line.start()))
        elif line[1]:
            raise _fault("expected an attacker and its target", text, line.start())
    names = re.findall(r"^[ \t]*([^\s#]\S*)", text[: divider.start()], re.M)
    return _numbered(names, attacks, text)


def _iccma(text: str, limits: Limits) -> Numbered:
    header = _HEADER.match(text)
    assert header
    if not header[1]:
        raise _fault("expected `p af N`, where N is the number of arguments", text, header.end())
    Budget(limits).spend(size := int(header[2]))  # One short line could ask for all the memory.
    pairs = _PAIRS.match(text, header.end())
    assert pairs
    if pairs.end() < len(text):
        raise _fault("expected the numbers of an attacker and its target", text, pairs.end())
    numbers = list(map(int, re.sub("#.*", "", pairs[0]).split()))
    if numbers and not 1 <= min(numbers) <= max(numbers) <= size:
        words = re.compile(r"#.*|([0-9]+)").finditer(text, header.end())
        stray = next(word for word in words if word[1] and not 1 <= int(word[1]) <= size)
        reason = f"there is no argument {stray[1]}; they are numbered from 1 to {size}"
        raise _fault(reason, text, stray.start())
    graph: list[list[int]] = [[] for _ in range(size)]
    for attacker, target in zip(numbers[::2], numbers[1::2], strict=True):
        graph[target - 1].append(attacker - 1)
    return map(str, range(1, size + 1)), graph


def _xaif(text: str) -> Numbered:
    """Propositions are the arguments. A conflict with an inference attacks its conclusion."""
    try:
        data: Any = json.loads(text)
        data = data.get("AIF", data)
        kinds = {str(node["nodeID"]): str(node["type"]) for node in data["nodes"]}
        propositions = (node for node in data["nodes"] if node["type"] == "I")
        said = {str(node["nodeID"]): " ".join(node["text"].split()) for node in propositions}
        edges = [(str(edge["fromID"]), str(edge["toID"])) for edge in data["edges"]]
    except json.JSONDecodeError as error:
        raise BadInput(f"this is not JSON: {error.msg}", None, error.lineno, error.colno) from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        shape = "`nodes` with `nodeID`, `type` and `text`, and `edges` with `fromID` and `toID`"
        raise BadInput(f"expected xAIF, which has {shape}") from None
    uses = Counter(said.values())
    names = {
        i: words if words and uses[words] == 1 else f"{words}#{i}" for i, words in said.items()
    }
    sources, ends = ({node: list[str]() for node in kinds} for _ in range(2))
    for start, end in dict.fromkeys(edges):
        if missing := {start, end}.difference(kinds):
            raise BadInput(f"an edge names the node {min(missing)}, which is not among `nodes`")
        if kinds[start] != "YA":  # That only ties a node to the locution that expressed it.
            sources[end].append(start)
            ends[start].append(end)
    attacks: list[_Attack] = []
    for conflict in (node for node, kind in kinds.items() if kind == "CA"):
        attackers = sources[conflict]
        targets = [
            t for end in ends[conflict] for t in (ends[end] if kinds[end] == "RA" else [end])
        ]
        if len(attackers) > 1 or not all(node in names for node in (*attackers, *targets)):
            reason = "must lead from one proposition to propositions or inferences"
            raise BadInput(f"to be an attack, the conflict node {conflict} {reason}")
        attacks += [(names[one], names[target], 0) for one in attackers for target in targets]
    return _numbered(names.values(), attacks, text)


def _numbered(names: Iterable[str], attacks: Iterable[_Attack], text: str) -> Numbered:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    graph: list[list[int]] = [[] for _ in numbers]
    for attacker, target, place in attacks:
        try:
            graph[numbers[target]].append(numbers[attacker])
        except KeyError as error:
            name = error.args[0]
            reason = f"the argument `{name}` is not declared{suggestion(name, numbers)}"
            raise _fault(reason, text, place) from None
    return numbers, graph


def _fault(reason: str, text: str, place: int) -> BadInput:
    start = text.rfind("\n", 0, place) + 1
    line, excerpt = text.count("\n", 0, place) + 1, text[start:].partition("\n")[0]
    return BadInput(reason, line=line, column=place - start + 1, excerpt=excerpt)
