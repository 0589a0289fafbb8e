"""The driver that waits on links. It does all the waiting in a run, and knows none of the rules."""

from collections.abc import Awaitable, Callable, Mapping
from typing import cast

import anyio
from anyio.lowlevel import checkpoint

from ...protocols.referee.events import Ask, Record
from ...protocols.referee.messages import Heard, Question, Reply
from ...protocols.referee.run import Run
from ...transport.memory import MemoryLinks

Answer = Callable[[Heard | Question], Awaitable[Reply | None]]
"""An agent as a driver sees it: from each message to the reply, if the message needs one."""


async def drive(
    run: Run, agents: Mapping[str, Answer], keep: Callable[[Record], Awaitable[None]]
) -> None:
    """Give each agent a task and a link, and take the run to its end."""
    try:
        async with anyio.create_task_group() as tasks:
            with MemoryLinks[Heard | Question, Reply](tasks) as links:
                for name, answer in agents.items():
                    links.open(name, answer)
                await _relay(run, links, keep)
                for name in agents:
                    links.send(name, run.mail(name))
    except BaseExceptionGroup as group:
        error = first_failure(group)
        raise error from error.__cause__


def first_failure(error: BaseException) -> BaseException:
    """The first failure cancels every other task, so it is the only one in its groups."""
    if isinstance(error, BaseExceptionGroup):
        return first_failure(cast(BaseExceptionGroup[BaseException], error).exceptions[0])
    return error


async def _relay(
    run: Run,
    links: MemoryLinks[Heard | Question, Reply],
    keep: Callable[[Record], Awaitable[None]],
) -> None:
    asked: dict[str, Ask] = {}
    while (event := run.next_event()) or asked:
        if event is None:
            agent, reply = await links.receive()
            run.receive(asked.pop(agent), reply)
        elif not isinstance(event, Ask):
            await keep(event)
        elif event.scripted:
            await checkpoint()  # Nothing else would let a scripted run be cancelled.
            run.receive(event, event.scripted)
        else:
            asked[event.agent] = event
            links.send(event.agent, [*run.mail(event.agent), event.question])
