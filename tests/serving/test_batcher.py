import asyncio
import threading

import pytest

from argus.errors import OverloadedError
from argus.serving.batcher import Batcher


class Doubler:
    """A model that holds its first batch until it is released, and fails on a negative number."""

    def __init__(self):
        self.batches, self.started, self.release = [], threading.Event(), threading.Event()

    def __call__(self, batch):
        self.batches.append(batch)
        self.started.set()
        assert self.release.wait(30)
        if min(batch) < 0:
            raise ValueError("negative")
        return [2 * number for number in batch]


async def queued_behind_one(model, numbers, batch_size=3, queue_size=8):
    batcher = Batcher("test", model, batch_size, queue_size)
    tasks = [asyncio.create_task(batcher.submit(0))]
    await asyncio.to_thread(model.started.wait)
    tasks += [asyncio.create_task(batcher.submit(number)) for number in numbers]
    await asyncio.sleep(0)
    return batcher, tasks


async def results(model, tasks):
    model.release.set()
    return await asyncio.gather(*tasks, return_exceptions=True)


async def test_what_waits_is_batched_in_order():
    _, tasks = await queued_behind_one(model := Doubler(), [1, 2, 3, 4])
    assert await results(model, tasks) == [0, 2, 4, 6, 8]
    assert model.batches == [[0], [1, 2, 3], [4]]


async def test_a_full_queue_refuses_at_once_and_recovers():
    batcher, tasks = await queued_behind_one(model := Doubler(), [1, 2], queue_size=2)
    with pytest.raises(OverloadedError):
        await batcher.submit(3)
    assert await results(model, tasks) == [0, 2, 4]
    assert await batcher.submit(5) == 10


async def test_a_bad_request_does_not_fail_its_batch_mates():
    _, tasks = await queued_behind_one(model := Doubler(), [1, -1, 2])
    first, second, bad, third = await results(model, tasks)
    assert (first, second, third) == (0, 2, 4)
    assert isinstance(bad, ValueError)


async def test_no_work_is_done_for_a_caller_who_has_gone():
    _, tasks = await queued_behind_one(model := Doubler(), [1, 2])
    tasks[0].cancel()
    tasks[1].cancel()
    assert (await results(model, tasks))[2] == 4
    assert model.batches == [[0], [2]]
