"""The attack graph for argumentation solvers. Argument n in `.af` is `an` in `.apx`."""

from ...protocols.moves import shown
from ..analysis.attacks import graph_of
from ..analysis.sources import dialogues_of
from ..logs.transcript import Transcript
from ..views.text import caveat_mark, printable


def to_af(transcript: Transcript) -> str:
    """The format of ICCMA 2023. Comments say what each argument is."""
    labels, attacks = _numbered(transcript)
    lines = [f"p af {len(labels)}"]
    if mark := caveat_mark(transcript):
        lines.append(f"# {mark}")
    lines += [f"# {number}: {printable(label)}" for number, label in enumerate(labels, 1)]
    lines += [f"{attacker} {target}" for attacker, target in attacks]
    return "\n".join(lines) + "\n"


def to_apx(transcript: Transcript) -> str:
    """ASPARTIX's format, with no space or comment, since some readers take neither."""
    labels, attacks = _numbered(transcript)
    lines = [f"arg(a{number}).\n" for number in range(1, len(labels) + 1)]
    return "".join(lines + [f"att(a{attacker},a{target}).\n" for attacker, target in attacks])


def _numbered(transcript: Transcript) -> tuple[list[str], list[tuple[int, int]]]:
    labels: list[str] = []
    attacks: list[tuple[int, int]] = []
    for name, part in dialogues_of(transcript).items():
        graph, first = graph_of(part), len(labels) + 1
        labels += [f"{name}: {shown(a)}" if name else shown(a) for a in graph.arguments]
        attacks += [(first + attacker, first + target) for attacker, target in graph.attacks]
    return labels, attacks
