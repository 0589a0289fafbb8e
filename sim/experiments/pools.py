"""Where runs are carried out: in this process, in local processes, or on a Dask cluster."""

import os
import pickle
import signal
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from functools import partial
from importlib import import_module
from itertools import islice
from multiprocessing import Pipe
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread, local
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from ...agents.thinking import GLANCE
from ...protocols import ArgusimError, BadInput
from ...protocols.extras import extra
from ..logs.records import RELEASE
from .user_code import packed
from .work import Result, RunId, Runner, Work, error_text

_Task = TypeVar("_Task")
_CHUNK_SECONDS, _CHUNK_RUNS = 0.2, 1_000
_CHUNK_ROUNDS = 4
"""How many times its concurrency a chunk may grow to. Its rows are saved only when it ends."""
_PATIENCE = 30
"""The seconds to wait for a cluster's first worker."""
# Each thread keeps its last work open: beliefs are slow to load, and threads may not share them.
_latest = local()


def cores() -> int:
    return import_module("loky").cpu_count()  # On first use, to keep start-up short.


def carried_out(
    work: Work,
    runs: Iterator[RunId],
    logged: bool,
    concurrency: int,
    workers: int,
    scheduler: object,
) -> Generator[list[Result]]:
    """The results, a few at a time and in no set order."""
    if scheduler is None and workers == 1:
        with work.opened() as runner:
            yield from ([result] for result in _results(runner, runs, logged, concurrency))
        return
    task = partial(run_chunk, packed(work), RELEASE, logged, concurrency)
    start = partial(_processes, workers) if scheduler is None else partial(_cluster, scheduler)
    with closing(_Pool(start, task, concurrency)) as pool:
        while suspects := (yield from pool.spread(runs)):
            # Any of them may have killed the worker, or none, so each is tried alone.
            for run in suspects:
                if (yield from pool.spread(iter([run]))):
                    yield [work.failure(run, "its worker process died")]


def run_chunk(
    work: bytes, release: str, logged: bool, concurrency: int, runs: list[RunId]
) -> tuple[list[Result], int]:
    """In a worker: the results of some runs, and how many runs the next chunk should have."""
    if release != RELEASE:
        raise BadInput(f"a worker has argusim {RELEASE}, and this is {release}")
    runner, start = _runner_for(work), perf_counter()
    results = list(_results(runner, iter(runs), logged, concurrency))
    fitting = int(len(runs) * _CHUNK_SECONDS / (perf_counter() - start + 1e-9))
    if concurrency > 1:  # Near the end of a chunk, fewer runs are waiting than might be.
        fitting = max(fitting, _CHUNK_ROUNDS * concurrency)
    return results, max(concurrency, min(fitting, 2 * len(runs), _CHUNK_RUNS))


def _runner_for(pickled: bytes) -> Runner:
    if getattr(_latest, "pickled", None) != pickled:
        try:
            work: Work = pickle.loads(pickled)
        except Exception as error:
            reason = f"a worker cannot load the experiment's code ({error_text(error)})"
            raise BadInput(reason) from None
        block = vars(_latest).setdefault("block", ExitStack())
        _latest.pickled = None
        block.close()
        _latest.runner, _latest.pickled = block.enter_context(work.opened()), pickled
    return _latest.runner


def _results(
    runner: Runner, runs: Iterator[RunId], logged: bool, concurrency: int
) -> Iterator[Result]:
    """Carry out runs in this process, that many at once."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory())) if logged else None

        def carry_out(run: RunId) -> Result:
            result = runner(run, log := folder and folder / f"{run}.jsonl")
            if log and log.exists():
                result = result._replace(log=log.read_bytes())
                log.unlink()
            return result

        if concurrency == 1:
            yield from map(carry_out, runs)
        else:
            ended = _as_they_end(partial(_in_thread, carry_out), runs, concurrency)
            yield from (future.result() for _, future in ended)


def _in_thread(carry_out: Callable[[RunId], Result], run: RunId) -> Future[Result]:
    """Start a run in a daemon thread. An executor's would keep the process alive after Ctrl-C."""

    def settle() -> None:
        try:
            future.set_result(carry_out(run))
        except BaseException as error:
            future.set_exception(error)

    future = Future[Result]()
    Thread(target=settle, daemon=True).start()
    return future


def _as_they_end(
    start: Callable[[_Task], Future[Any]], tasks: Iterator[_Task], width: int
) -> Iterator[tuple[_Task, Future[Any]]]:
    """Keep that many tasks under way, and give each one as it ends."""
    flying: dict[Future[Any], _Task] = {}
    while flying := flying | {start(task): task for task in islice(tasks, width - len(flying))}:
        for future in wait(flying, GLANCE, FIRST_COMPLETED).done:
            yield flying.pop(future), future


class _Workers(NamedTuple):
    executor: Executor
    width: int
    death: type[Exception]
    """What a task raises when its worker has died."""


class _Pool:
    """Workers that take runs in chunks. They are started anew after one of them has died."""

    def __init__(
        self, start: Callable[[], AbstractContextManager[_Workers]], task: Any, first_size: int
    ) -> None:
        self._start, self._task, self._first_size = start, task, first_size
        self._block = ExitStack()
        self._workers: _Workers | None = None

    def spread(self, runs: Iterator[RunId]) -> Generator[list[Result], None, list[RunId]]:
        """Keep the workers fed until the runs end or a worker dies. Return the runs lost."""
        self._workers = self._workers or self._block.enter_context(self._start())
        executor, width, death = self._workers
        size, lost = self._first_size, list[RunId]()
        chunks = iter(lambda: [] if lost else [*islice(runs, size)], [])
        for chunk, future in _as_they_end(partial(self._submit, executor), chunks, 2 * width):
            try:
                results, size = future.result()
            except death:
                lost += chunk
            except ArgusimError:
                raise
            except Exception as error:
                reason = f"the workers could not go on ({error_text(error).rstrip(': ')})"
                raise ArgusimError(f"{reason}; run this again to resume") from error
            else:
                yield results
        if lost:
            self.close()
        return lost

    def _submit(self, executor: Executor, chunk: list[RunId]) -> Future[tuple[list[Result], int]]:
        try:
            return executor.submit(self._task, chunk)
        except Exception as error:  # A broken executor refuses at once.
            (refusal := Future[Any]()).set_exception(error)
            return refusal

    def close(self) -> None:
        self._workers = None
        self._block.close()


@contextmanager
def _processes(width: int) -> Generator[_Workers]:
    """Loky's pool, which unlike the standard one neither forks nor runs the user's script again."""
    theirs, ours = Pipe(duplex=False)
    with theirs, ours:
        loky = import_module("loky")
        executor = loky.ProcessPoolExecutor(width, initializer=_follow_parent, initargs=(theirs,))
        try:
            yield _Workers(executor, width, BrokenExecutor)
        finally:
            executor.shutdown(kill_workers=True)


def _follow_parent(pipe: Any) -> None:
    """Leave Ctrl-C to the parent, and end when its end of the pipe closes, as on a kill."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(scheduler: object) -> Generator[_Workers]:
    distributed = extra("distributed", "dask")
    try:
        client = distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(f"no Dask scheduler answers at `{scheduler}`: {error}") from None
    with closing(client):
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise ArgusimError(f"the Dask cluster has had no worker for {_PATIENCE} s") from None
        width = max(1, sum(client.nthreads().values()))
        yield _Workers(client.get_executor(pure=False), width, distributed.KilledWorker)
