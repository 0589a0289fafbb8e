import anyio
import pytest

from argusim.transport import memory_link

pytestmark = pytest.mark.anyio


async def test_each_way_keeps_its_order_through_a_full_link():
    near, far = memory_link(capacity=2)

    async def echo():
        async with far:
            async for number in far:
                await far.send(-number)

    async def send():
        for number in range(100):
            await near.send(number)
        await near.send_eof()

    async with near, anyio.create_task_group() as tasks:
        tasks.start_soon(echo)
        tasks.start_soon(send)
        assert [number async for number in near] == [-number for number in range(100)]


async def test_a_full_link_makes_the_sender_wait():
    near, far = memory_link(capacity=2)
    async with near, far:
        with anyio.move_on_after(0.02) as waiting:
            for number in range(3):
                await near.send(number)
        await near.send_eof()
        assert waiting.cancelled_caught
        assert [number async for number in far] == [0, 1]


async def test_a_closed_end_fails_the_other_at_once():
    near, far = memory_link()
    await far.aclose()
    async with near:
        with pytest.raises(anyio.BrokenResourceError):
            await near.send(1)
        with pytest.raises(anyio.EndOfStream):
            await near.receive()
