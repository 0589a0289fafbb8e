"""A LaTeX table laid out like Black & Hunter's Tables 2 to 4."""

import re
from collections.abc import Iterable

from ...protocols import Move
from ...protocols.logic import PLAIN
from ...protocols.moves import shown
from ..analysis.language import logic_of
from ..analysis.sources import dialogues_of
from ..logs.transcript import Transcript
from ..views.text import printable
from .caveats import caveat

_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r'\texttt{"}'}
    # These would otherwise join their neighbours in a ligature, or start an optional argument.
    | {char: f"{{{char}}}" for char in "-`'[]"}
)
_ONE_PAGE = 30


def to_latex(transcript: Transcript) -> str:
    mark = caveat(transcript)
    return "\n".join(_Table(*named).text(mark) for named in dialogues_of(transcript).items())


class _Table:
    def __init__(self, name: str, part: Transcript) -> None:
        self._name, self._part = name, part
        self._agents = list(part.header.participants)
        self._logic, state = logic_of(part), part.state
        self._notation = [state.notation(move) for move in part.moves]
        self._sets = list({title: None for _, sets in self._notation for title in sets})

    def text(self, mark: str) -> str:
        stores = [f"$CS^t_{{\\mbox{{\\scriptsize {_text(agent)}}}}}$" for agent in self._agents]
        if len(stores) == 2:
            columns = [(stores[0], 0.17), ("$m_t$", 0.36), (stores[1], 0.17)]
        else:
            columns = [("$m_t$", 0.45), ("speaker's $CS^t$", 0.25)]
        columns += [(f"${_text(title)}_t$", 0.13) for title in self._sets]
        scale = 0.82 / sum(width for _, width in columns)
        layout = "".join(f"p{{{width * scale:.3f}\\linewidth}}" for _, width in columns)
        long = len(self._part.moves) > _ONE_PAGE
        kind = "longtable" if long else "tabular"
        lines = [
            *([f"% {printable(self._name)}"] if self._name else []),
            *([r"% Needs \usepackage{longtable}."] if long else []),
            f"{{\\footnotesize\\noindent\\begin{{{kind}}}{{@{{}}r{layout}@{{}}}}",
            *([f"\\multicolumn{{{len(columns) + 1}}}{{@{{}}l}}{{{mark}}} \\\\"] if mark else []),
            r"\hline",
            _row("$t$", (title for title, _ in columns)),
            r"\hline\endhead" if long else r"\hline",
            *(_row(str(move.number), self._cells(move)) for move in self._part.moves),
            r"\hline",
            f"\\end{{{kind}}}\\par}}\n",
        ]
        return "\n".join(lines)

    def _cells(self, move: Move) -> list[str]:
        changes = [self._belief(item) for item in move.gained]
        changes += [f"$-$ {self._belief(item)}" for item in move.lost]
        store, said = r"\newline ".join(changes), self._move(move)
        if len(self._agents) > 2:
            cells = [said, store]
        else:
            cells = [store, said, ""] if move.speaker == self._agents[0] else ["", said, store]
        for title in self._sets:
            items = [*map(self._formula, self._notation[move.number - 1][1].get(title, ()))]
            cells.append(f"${_text(title)}_{{{move.number}}} =$ {_set(items)}" if items else "")
        return cells

    def _move(self, move: Move) -> str:
        fields = [_text(move.speaker), _text(move.act)]
        if argument := self._logic.argument(move.content):
            claim, support = argument
            fields.append(_tuple([_set(map(self._belief, support)), self._formula(claim)]))
        elif move.content is not None:
            form = self._notation[move.number - 1][0] or "{}"
            around = (re.sub(r"\*(\w+)\*", r"\\textit{\1}", _text(s)) for s in form.split("{}"))
            free = self._is_free_text(move.content)
            fields.append((_text if free else self._formula)(shown(move.content)).join(around))
        if len(move.hearers) < len(self._agents) - 1:
            return f"{_tuple(fields)} to {_text(', '.join(move.hearers))}"
        return _tuple(fields)

    def _belief(self, belief: str) -> str:
        if self._is_free_text(belief):
            return _text(belief)
        bare, level = self._logic.split(belief)
        return f"({self._formula(bare)},~{_text(level)})" if level else self._formula(belief)

    def _formula(self, text: str) -> str:
        return self._logic.in_latex(text, _text)

    def _is_free_text(self, content: object) -> bool:
        return self._logic is PLAIN and type(content) in (str, tuple)


def _row(number: str, cells: Iterable[str]) -> str:
    ragged = (cell and f"\\raggedright {cell}" for cell in cells)
    return " & ".join([number, *ragged]) + r" \tabularnewline"


def _tuple(fields: Iterable[str]) -> str:
    return f"$\\langle${', '.join(fields)}$\\rangle$"


def _set(items: Iterable[str]) -> str:
    return f"\\{{{', '.join(items)}\\}}"


def _text(words: str) -> str:
    return printable(words).translate(_ESCAPES)
