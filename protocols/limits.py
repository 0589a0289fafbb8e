"""Bounds on size and work, so that no input hangs a run or exhausts its memory."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, PlainSerializer

from .errors import LimitReached
from .forking import Forkable

Whole = Annotated[
    int,
    PlainSerializer(lambda n: n if abs(n) <= 2**53 else str(n), when_used="json"),
    # A new dict each time, since pydantic 2.10 writes each field's default into the one it gets.
    GetPydanticSchema(None, lambda _, __: {"type": ["integer", "string"], "pattern": "^-?[0-9]+$"}),
]
"""A whole number, which JSON holds as text if tools that use doubles would round it."""


class Model(BaseModel):
    """The base of every model that checks input. It is frozen, and refuses unknown keys."""

    # Building validators on first use keeps them out of the command's start-up time.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Limits(Model):
    """Bounds on size and work. A run that passes one is cut off, and a query is refused."""

    moves: Whole = Field(default=1_000_000, gt=0, description="Moves in one run")
    """The most moves in one run."""
    deliveries: Whole = Field(
        default=500_000,
        gt=0,
        description="Deliveries in one dialogue of moves to several hearers",
    )
    """The most deliveries, in one dialogue, of moves that have several hearers."""
    steps: Whole = Field(default=5_000_000, gt=0, description="Steps by one reasoner in one run")
    """The most steps that one reasoner takes in one run or query."""
    arguments: Whole = Field(default=100_000, gt=0, description="Arguments listed at once")
    """The most arguments that are listed at once."""
    nodes: Whole = Field(default=200_000, gt=0, description="Nodes in the trees built at once")
    """The most nodes in the trees that are built at once."""
    nesting: int = Field(default=100, gt=0, le=200, description="Depth of a formula")
    """The greatest depth of a formula."""
    file_size: int = Field(
        default=12 << 20, gt=0, le=10**15, description="Bytes in a file or a log line"
    )
    """The most bytes in a file. Once it is set, it also bounds a line of a log."""
    thinking_time: float = Field(
        default=600,
        gt=0,
        allow_inf_nan=False,
        description="Seconds for a strategy to choose one move",
    )
    """The most seconds that a strategy takes to choose one move."""


DEFAULT_LIMITS = Limits.model_construct()


class Charged(Limits):
    """Limits under which every reasoner, and every fork of one, takes its steps from one budget."""

    payer: Any = Field(exclude=True)

    @classmethod
    def to(cls, payer: "Budget", limits: Limits) -> Self:
        return cls.model_construct(None, **dict(limits) | {"payer": payer})


class Budget(Forkable, shared="_payer"):
    """The work that one limit still allows. It counts steps, not seconds, so runs repeat."""

    def __init__(self, limits: Limits, limit: str = "steps") -> None:
        self._limit = limit
        self._value: int = getattr(limits, limit)
        charged = type(limits) is Charged and limit == "steps"
        self._payer: Budget | None = limits.payer if charged else None  # pyright: ignore
        self.left = 0 if charged else self._value

    @property
    def available(self) -> int:
        return self._payer.available if self._payer else self.left

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            if self._payer is None:
                raise LimitReached(self._limit, self._value)
            owed, self.left = -self.left, 0
            self._payer.spend(owed)
