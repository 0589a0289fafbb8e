"""The trees that explain an answer or an outcome, whatever the logic."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from .layout import Layout

_Node = TypeVar("_Node")


class Row(NamedTuple):
    """One node of a tree. In reading order, the depths give the tree's shape."""

    depth: int
    """How far the node lies below the root, which has depth 0."""
    content: Any
    """An argument (with `claim` and `support`), or text."""
    mark: str = ""
    """In a dialectical tree: `U` for undefeated, `D` for defeated."""
    relation: str = ""
    """How the node bears on its parent, such as `proper defeater`."""


def parents(rows: Iterable[Row]) -> Iterator[int | None]:
    """For each row in reading order, the place of its parent. A root has None."""
    line: list[int] = []
    for place, row in enumerate(rows):
        del line[row.depth :]
        yield line[-1] if line else None
        line.append(place)


def in_reading_order(parent_of: Mapping[_Node, _Node | None]) -> Iterator[tuple[int, _Node]]:
    """Each node's depth and the node, before its children. A root has no parent among the nodes."""
    children: dict[_Node | None, list[_Node]] = {}
    for node, parent in reversed(list(parent_of.items())):
        children.setdefault(parent if parent in parent_of else None, []).append(node)
    pending = [(0, root) for root in children.get(None, ())]
    while pending:
        depth, node = pending.pop()
        yield depth, node
        pending += [(depth + 1, child) for child in children.get(node, ())]


class Tree:
    """An immutable tree. It is stored flat, so no depth can overflow the stack."""

    __slots__ = ("_source",)

    def __init__(self, rows: Iterable[Row] | Callable[[], Iterable[Row]]) -> None:
        """Given a function, it calls that when the tree is first read."""
        self._source = rows if callable(rows) else tuple(rows)

    @property
    def _rows(self) -> tuple[Row, ...]:
        if callable(self._source):
            self._source = tuple(self._source())
        return self._source

    def __reduce__(self) -> tuple[object, ...]:
        return Tree, (self._rows,)

    @staticmethod
    def split(rows: Iterable[Row], depth: int = 0) -> tuple["Tree", ...]:
        """The trees rooted at `depth` in rows that are in reading order."""
        groups: list[list[Row]] = []
        for row in rows:
            if row.depth == depth:
                groups.append([])
            groups[-1].append(Row(row.depth - depth, *row[1:]))
        return tuple(map(Tree, groups))

    @property
    def content(self) -> Any:
        """What the root holds, which is usually an argument."""
        return self._rows[0].content

    @property
    def mark(self) -> str:
        """The root's mark, such as `U` for undefeated or `D` for defeated."""
        return self._rows[0].mark

    @property
    def relation(self) -> str:
        """How the root bears on its parent, such as `proper defeater`."""
        return self._rows[0].relation

    @property
    def children(self) -> tuple["Tree", ...]:
        """The subtrees just below the root."""
        return Tree.split(self._rows[1:], depth=1)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._rows == other._rows

    def __hash__(self) -> int:
        return hash(self._rows)

    def __repr__(self) -> str:
        return f"<Tree of {len(self)} nodes: {self.mark} {self.content}>"

    def __str__(self) -> str:
        lines: list[str] = []
        for depth, content, mark, relation in self._rows:
            label = f"[{mark}] {content}" if mark else str(content)
            lines.append("  " * depth + label + (f"  ({relation})" if relation else ""))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        out = Layout()
        out.trees([self])
        return out.html()
