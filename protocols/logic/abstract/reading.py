"""Readers for the file formats of frameworks."""

import re
from collections.abc import Iterable

from ...errors import BadInput, suggestion
from ...limits import Budget, Limits
from .aif import read_aif
from .graphs import Graph
from .statements import EXPECTED, NAME, QUOTED, STATEMENT, name_in

Numbered = tuple[Iterable[str], Graph]
_Attack = tuple[str, str, int]
"""An attacker, its target, and the place in the text that says so."""

_FACT = rf"arg\s*+\(\s*+({NAME})\s*+\)|att\s*+\(\s*+({NAME})\s*+,\s*+({NAME})\s*+\)"
_ITEM = re.compile(
    rf"[#%].*+|(?:{_FACT})(?:\s*+\.)?|{STATEMENT}(?=[^\S\n]*+(?:[;#%]|$))|(?P<other>[^\s;])", re.M
)
_HEADER = re.compile(r"(?:\s|#.*+)*+(p[ \t]+af[ \t]+([0-9]{1,18})[ \t]*(?:#.*)?$)?", re.M | re.I)
_PAIRS = re.compile(r"(?:\s++|#.*+|[0-9]{1,18}+[ \t]++[0-9]{1,18}+(?=[ \t]*+(?:#|$)))*+", re.M)
_TGF_NAME = rf'({QUOTED}(?!\S)|[^\s"#]\S*+)'
_TGF_ARGUMENT = re.compile(rf"#.*|{_TGF_NAME}(.*)|(?P<other>\S)")
_TGF_ATTACK = re.compile(rf"#.*|{_TGF_NAME}[^\S\n]++{_TGF_NAME}.*|(?P<other>\S)")
_QUOTES = "; a name with spaces goes between double quotes"


def read_framework(text: str, limits: Limits, suffix: str = "") -> Numbered:
    """The arguments and their graph. Under any other suffix, the text is a list of beliefs."""
    text = re.sub(r"\r\n?", "\n", text)
    if suffix in (".af", ".i23"):
        return _iccma(text, limits)
    if suffix in (".xaif", ".json"):
        names, attacks = read_aif(text, Budget(limits))
        return _numbered(names, [(*attack, 0) for attack in attacks], text)
    return _tgf(text) if suffix == ".tgf" else _statements(text, suffix == ".apx")


def _statements(text: str, aspartix: bool) -> Numbered:
    """Read a list of arguments and attacks. Under `aspartix`, each argument must be declared."""
    names, attacks = list[str](), list[_Attack]()
    for item in _ITEM.finditer(text):
        argument, attacker, target, first, second, other = item.groups()
        if other or (aspartix and first):
            expected = "expected `arg(a).` or `att(a,b).`" if aspartix else EXPECTED
            raise BadInput.at(expected, text, item.start())
        if second or target:
            attack = name_in(attacker or first), name_in(target or second), item.start()
            attacks.append(attack)
            names += () if aspartix else attack[:2]
        elif argument or first:
            names.append(name_in(argument or first))
    if aspartix and not (names or attacks):
        raise BadInput("this file declares no argument; expected `arg(a).` for each")
    return _numbered(names, attacks, text)


def _tgf(text: str) -> Numbered:
    """Read the Trivial Graph Format. The label that may end a line is not kept."""
    if not (divider := re.search(r"^[ \t]*#[ \t]*$", text, re.M)):
        raise BadInput("expected the arguments, then a line with only `#`, then the attacks")
    labels, attacks = dict[str, str](), list[_Attack]()
    for line in _TGF_ARGUMENT.finditer(text, 0, divider.start()):
        if line["other"]:
            raise BadInput.at(f"expected an argument{_QUOTES}", text, line.start())
        if line[1] and labels.setdefault(name_in(line[1]), line[2].strip()) != line[2].strip():
            reason = f"`{line[1]}` is declared with two labels{_QUOTES}"
            raise BadInput.at(reason, text, line.start())
    for line in _TGF_ATTACK.finditer(text, divider.end()):
        if line["other"]:
            raise BadInput.at(f"expected an attacker and its target{_QUOTES}", text, line.start())
        if line[1]:
            attacks.append((name_in(line[1]), name_in(line[2]), line.start()))
    return _numbered(labels, attacks, text)


def _iccma(text: str, limits: Limits) -> Numbered:
    """Read ICCMA's format, which numbers its arguments from 1."""
    header = _HEADER.match(text)
    assert header
    if not header[1]:
        raise BadInput.at(
            "expected `p af N`, where N is the number of arguments", text, header.end()
        )
    Budget(limits).spend(size := int(header[2]))  # One short line could ask for all the memory.
    pairs = _PAIRS.match(text, header.end())
    assert pairs
    if pairs.end() < len(text):
        raise BadInput.at("expected the numbers of an attacker and its target", text, pairs.end())
    numbers = list(map(int, re.sub("#.*", "", pairs[0]).split()))
    if numbers and not 1 <= min(numbers) <= max(numbers) <= size:
        words = re.compile(r"#.*|([0-9]+)").finditer(text, header.end())
        stray = next(word for word in words if word[1] and not 1 <= int(word[1]) <= size)
        reason = f"there is no argument {stray[1]}; they are numbered from 1 to {size}"
        raise BadInput.at(reason, text, stray.start())
    graph: list[list[int]] = [[] for _ in range(size)]
    for attacker, target in zip(numbers[::2], numbers[1::2], strict=True):
        graph[target - 1].append(attacker - 1)
    return map(str, range(1, size + 1)), graph


def _numbered(names: Iterable[str], attacks: Iterable[_Attack], text: str) -> Numbered:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    graph: list[list[int]] = [[] for _ in numbers]
    for attacker, target, place in attacks:
        try:
            graph[numbers[target]].append(numbers[attacker])
        except KeyError as error:
            name = error.args[0]
            reason = f"the argument `{name}` is not declared{suggestion(name, numbers)}"
            raise BadInput.at(reason, text, place) from None
    return numbers, graph
