"""The command that runs an agent in a process of its own."""

from os import PathLike, fspath
from pathlib import Path
from typing import cast

from ..protocols import BadInput
from ..protocols.forking import Frozen


class Command(Frozen):
    """A program and its arguments, which no shell reads. It is started in `folder`."""

    def __init__(self, *words: str | PathLike[str], folder: str | PathLike[str] = ".") -> None:
        self.words, self.folder = tuple(fspath(word) for word in words), Path(folder).absolute()
        if not words or any("\0" in word for word in self.words):
            raise BadInput("expected the name of a program, and then its arguments")

    @classmethod
    def read(cls, words: object, folder: Path, allow_code: bool) -> "Command":
        """The command that a scenario spells out. It is code, so the user must allow it."""
        if isinstance(words, Command):
            return words
        listed = cast(list[str], words)
        if type(words) not in (list, tuple) or not all(type(word) is str for word in listed):
            raise BadInput('expected a list of words, as in ["argusim", "agent", "lab.toml"]')
        if not allow_code:
            how = "pass --allow-code (allow_code=True) if you trust it, or in Python use `Command`"
            raise BadInput(f"this would run a program; {how}")
        return cls(*listed, folder=folder)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Command) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.words)

    def __repr__(self) -> str:
        return f"Command({', '.join(map(repr, self.words))})"
