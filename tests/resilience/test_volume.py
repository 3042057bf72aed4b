"""Many essays leave nothing behind, and none changes another's review."""

import asyncio

import httpx2
import psutil

from argus.client import AsyncClient, review_request
from argus.v1.gateway_pb2 import REVIEW_STATUS_REVIEWED
from resilience.load import ask, essay, report, sized

_MOST_GROWTH = 16  # MB


async def test_concurrent_reviews_equal_serial_ones_in_all_but_their_times(gateway):
    async def review(text):
        async with places:
            review = await client.review(text)
        for stage in review.stages:
            stage.ClearField("seconds")
        return review

    essays, places = [essay() for _ in range(sized(9, 100))], asyncio.Semaphore(32)
    async with AsyncClient(gateway.address) as client:
        serial = [await review(text) for text in essays]
        concurrent = await asyncio.gather(*map(review, essays))
    equal = sum(a == b for a, b in zip(serial, concurrent, strict=True))
    report(f"Concurrent and serial: {equal} of {len(essays)} equal")
    assert concurrent == serial
    assert {review.status for review in serial} == {REVIEW_STATUS_REVIEWED}


async def test_memory_is_flat(gateway, stages):
    processes = {server.name: psutil.Process(server.process.pid) for server in (gateway, *stages.values())}
    rounds, each = sized(3, 10), sized(4, 125)

    async def singly():
        for _ in range(each):
            assert (await ask(client)).name == "REVIEWED"

    async def streamed():
        for _ in range(each):
            *_, last = [step async for step in client.stream_review(essay())]
            assert last.review.status == REVIEW_STATUS_REVIEWED

    async def batched():
        reviews = client.review_many(review_request(essay()) for _ in range(each))
        assert [review.status async for review in reviews] == [REVIEW_STATUS_REVIEWED] * each

    async def over_http():
        for _ in range(each):
            assert "REVIEW_STATUS_REVIEWED" in (await http.post("/v1/review", json={"text": essay()})).text

    sizes, files = [], []
    async with (
        AsyncClient(gateway.address) as client,
        httpx2.AsyncClient(base_url=gateway.http_url, trust_env=False, timeout=120) as http,
    ):
        for done in range(1, rounds + 1):
            await asyncio.gather(singly(), streamed(), batched(), over_http())
            files.append(sum(process.num_fds() for process in processes.values()))
            # A new word pages in part of a mapped embedding table. That is page cache, bounded by the file.
            held = {name: process.memory_info() for name, process in processes.items()}
            sizes.append({name: round((info.rss - info.shared) / 1e6) for name, info in held.items()})
            mapped = {name: round(info.shared / 1e6) for name, info in held.items()}
            report(f"After {4 * each * done} essays: own MB {sizes[-1]}, mapped {mapped}, {files[-1]} files")
    assert max(sizes[-1][name] - sizes[0][name] for name in processes) <= _MOST_GROWTH
    assert files[-1] <= files[0] + 8
