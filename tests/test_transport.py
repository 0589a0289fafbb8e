import anyio
import pytest

from argusim.transport.memory import MemoryLinks

pytestmark = pytest.mark.anyio


async def test_each_link_keeps_its_order_and_only_replies_come_back():
    async def evens(number):
        await anyio.sleep(0)
        return None if number % 2 else -number

    async with anyio.create_task_group() as tasks:
        with MemoryLinks(tasks) as links:
            for name in "ab":
                links.open(name, evens)
                links.send(name, range(60))
                links.send(name, range(60, 100))
            replies = [await links.receive() for _ in range(100)]
    for name in "ab":
        assert [n for sender, n in replies if sender == name] == list(range(0, -100, -2))


async def test_a_task_reads_all_that_it_was_sent_before_it_ends():
    read = []

    async def note(number):
        read.append(number)

    async with anyio.create_task_group() as tasks:
        with MemoryLinks(tasks) as links:
            links.open("a", note)
            links.send("a", [1, 2, 3])
    assert read == [1, 2, 3]
