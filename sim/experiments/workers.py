"""Where runs are carried out: in this process, in local processes, or on a Dask cluster."""

import os
import pickle
import signal
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, closing, contextmanager, suppress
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
"""With concurrency, a chunk of slow runs has this many for each one that can be under way."""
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
    """Carry out the runs, and give their results in chunks, in the order in which they end."""
    if scheduler is None and workers == 1:
        with work.opened() as runner:
            yield from ([result] for result in _results(runner, runs, logged, concurrency))
        return
    task = partial(run_chunk, packed(work), RELEASE, logged, concurrency)
    start = partial(_processes, workers) if scheduler is None else partial(_cluster, scheduler)
    suspects: list[RunId] = []
    while True:
        with start() as pool:  # Each death of a worker ends this block, and so starts a new pool.
            spread = partial(_spread, pool, task, concurrency)
            # Any of the lost runs may have killed the worker, or none, so each is tried alone.
            while suspects and not (yield from spread(iter(suspects[:1]))):
                del suspects[0]
            if suspects:
                yield [work.failure(suspects.pop(0), "its worker process died")]
            elif not (suspects := (yield from spread(runs))):
                return


def run_chunk(
    work: bytes, release: str, logged: bool, concurrency: int, runs: list[RunId]
) -> tuple[list[Result], int]:
    """Carry out a chunk in a worker. Returns its results, and the size for the next chunk."""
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
    """A running pool of local processes, or a cluster."""

    executor: Executor
    width: int
    death: type[Exception]
    """What a task raises when its worker has died."""


def _spread(
    workers: _Workers, task: Any, size: int, runs: Iterator[RunId]
) -> Generator[list[Result], None, list[RunId]]:
    """Hand out chunks, at first of that size. If a worker dies, stop and return the lost runs."""

    def submit(chunk: list[RunId]) -> Future[tuple[list[Result], int]]:
        try:
            return workers.executor.submit(task, chunk)
        except Exception as error:  # A broken executor refuses at once.
            (refusal := Future[Any]()).set_exception(error)
            return refusal

    lost = list[RunId]()
    chunks = iter(lambda: [] if lost else [*islice(runs, size)], [])
    for chunk, future in _as_they_end(submit, chunks, 2 * workers.width):
        try:
            results, size = future.result()
        except workers.death:
            lost += chunk
        except ArgusimError:
            raise
        except Exception as error:
            reason = f"the workers could not go on ({error_text(error).rstrip(': ')})"
            raise ArgusimError(f"{reason}; run this again to resume") from error
        else:
            yield results
    return lost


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
