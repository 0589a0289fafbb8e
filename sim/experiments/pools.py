"""Where runs are carried out: in this process, in local processes, or on a Dask cluster."""

import os
import pickle
import signal
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, closing, suppress
from importlib import import_module
from importlib.metadata import version
from itertools import islice
from multiprocessing import Pipe
from threading import Thread, local
from time import perf_counter
from typing import Any, NamedTuple

from ...agents.thinking import GLANCE
from ...protocols import ArgusimError, BadInput
from ...protocols.extras import extra
from .cells import RunId
from .user_code import packed
from .work import Result, Runner, Work

VERSION = version("argusim")
_CHUNK_SECONDS, _CHUNK_RUNS = 0.2, 1_000
_CHUNK_ROUNDS = 4
"""How many times its concurrency a task may grow to. Its rows are saved only when it ends."""
_PATIENCE = 30
"""The seconds to wait for a cluster's first worker."""
# Each thread keeps its last job open: beliefs are slow to load, and threads may not share them.
_latest = local()


class WorkOrder(NamedTuple):
    """What a worker is sent with each few runs."""

    job: bytes
    version: str
    logged: bool
    concurrency: int = 1


class Chunk(NamedTuple):
    results: list[Result]
    next_size: int
    """How many such runs would make the cost of a task negligible."""


def cores() -> int:
    return _loky().cpu_count()


def _loky() -> Any:
    return import_module("loky")  # On first use, to keep start-up short.


def carried_out(
    job: Work,
    runs: Iterator[RunId],
    logged: bool,
    workers: int,
    scheduler: object,
    concurrency: int,
) -> Generator[list[Result]]:
    """The results, a few at a time and in no set order."""
    if scheduler is None and workers == 1:
        with job.opened() as runner:
            yield from ([result] for result in _results(runner, runs, logged, concurrency))
        return
    task = WorkOrder(packed(job), VERSION, logged, concurrency)
    with closing(_Processes(workers) if scheduler is None else _Cluster(scheduler)) as pool:
        while suspects := (yield from pool.spread(task, runs)):
            # Any of them may have killed the worker, or none. Alone, each answers for itself.
            pool.recover()
            for run in suspects:
                if (yield from pool.spread(task, iter([run]))):
                    yield [job.lost(run, "its worker process died")]
                    pool.recover()


def _results(
    runner: Runner, runs: Iterator[RunId], logged: bool, concurrency: int
) -> Iterator[Result]:
    """Carry out that many runs at once, and start another as each one ends."""
    if concurrency == 1:
        yield from runner(runs, logged)
        return

    def start(run: RunId) -> Future[Result]:
        def carry_out() -> None:
            try:
                future.set_result(*runner([run], logged))
            except BaseException as error:
                future.set_exception(error)

        future = Future[Result]()
        # An executor's threads would keep the process alive after Ctrl-C.
        Thread(target=carry_out, daemon=True).start()
        return future

    flying = set[Future[Result]]()
    while flying := flying | {*map(start, islice(runs, concurrency - len(flying)))}:
        done, flying = wait(flying, GLANCE, FIRST_COMPLETED)
        yield from (future.result() for future in done)


def work(task: WorkOrder, runs: list[RunId]) -> Chunk:
    job, wanted, logged, concurrency = task
    if wanted != VERSION:
        raise BadInput(f"a worker has argusim {VERSION}, and this is {wanted}")
    if getattr(_latest, "packed", None) != job:
        try:
            loaded: Work = pickle.loads(job)
        except Exception as error:
            reason = f"{type(error).__name__}: {error}"
            raise BadInput(f"a worker cannot load the experiment's code ({reason})") from None
        block = vars(_latest).setdefault("block", ExitStack())
        _latest.packed = None
        block.close()
        _latest.runner, _latest.packed = block.enter_context(loaded.opened()), job
    start = perf_counter()
    results = list(_results(_latest.runner, iter(runs), logged, concurrency))
    fitting = int(len(runs) * _CHUNK_SECONDS / (perf_counter() - start + 1e-9))
    if concurrency > 1:  # Near the end of a task, fewer runs are waiting than might be.
        fitting = max(fitting, _CHUNK_ROUNDS * concurrency)
    return Chunk(results, max(concurrency, min(fitting, 2 * len(runs), _CHUNK_RUNS)))


class _Pool(ABC):
    executor: Executor
    width: int
    death: type[Exception]
    """What a task raises when its worker died."""

    @abstractmethod
    def recover(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def spread(
        self, task: WorkOrder, runs: Iterator[RunId]
    ) -> Generator[list[Result], None, list[RunId]]:
        """Keep the workers fed until the runs end or one dies. Return the runs that were lost."""
        flying: dict[Future[Chunk], list[RunId]] = {}
        lost: list[RunId] = []
        size = task.concurrency
        while True:
            while not lost and len(flying) < 2 * self.width and (some := [*islice(runs, size)]):
                try:
                    flying[self.executor.submit(work, task, some)] = some
                except self.death:
                    lost += some
                except Exception as error:
                    raise _stopped(error) from error
            if not flying:
                return lost
            for future in wait(flying, return_when=FIRST_COMPLETED).done:
                some = flying.pop(future)
                try:
                    results, size = future.result()
                except self.death:
                    lost += some
                except Exception as error:
                    raise _stopped(error) from error
                else:
                    yield results


def _stopped(error: Exception) -> ArgusimError:
    if isinstance(error, ArgusimError):
        return error
    cause = f"{type(error).__name__}: {error}".rstrip(": ")
    return ArgusimError(f"the workers could not go on ({cause}); run this again to resume")


class _Processes(_Pool):
    """Unlike the standard pool, loky's neither forks nor runs the user's script again."""

    death = BrokenExecutor

    def __init__(self, workers: int) -> None:
        self.width = workers
        self._start()

    def _start(self) -> None:
        self._lifeline = Pipe(duplex=False)
        self._pool = _loky().ProcessPoolExecutor(
            self.width, initializer=_serve, initargs=(self._lifeline[0],)
        )
        self.executor = self._pool

    def recover(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
        for end in self._lifeline:
            end.close()


def _serve(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and end when its end of the pipe closes, as on a kill."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


class _Cluster(_Pool):
    def __init__(self, scheduler: object) -> None:
        distributed = extra("distributed", "dask")
        self.death = distributed.KilledWorker
        try:
            self._client: Any = distributed.Client(scheduler, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise BadInput(f"no Dask scheduler answers at `{scheduler}`: {error}") from None
        try:
            self.recover()
        except BaseException:
            self.close()
            raise
        self.executor = self._client.get_executor(pure=False)

    def recover(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise ArgusimError(f"the Dask cluster has had no worker for {_PATIENCE} s") from None
        self.width = max(1, sum(self._client.nthreads().values()))

    def close(self) -> None:
        self._client.close()
