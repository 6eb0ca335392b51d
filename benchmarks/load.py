"""A class on one server process

Websocket clients, all in this process, talk to a server on loopback. A time runs from sending a
change until the run's last message. Each room runs for a fixed time and then stops.
"""

import asyncio
import contextlib
import itertools
import random
import time

import numpy as np
import psutil

from benchmarks.rows import Row
from likelihood.dashboard.simulate.settings import MAX_REPLICATES
from likelihood.dashboard.state import State
from tests.harness import serve
from tests.visitor import query_for, visitor

EVERY = 5.0
ROUNDS = 5
NULL = "question.values.mu"


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 2**20


def cpu(servers):
    return sum(sum(psutil.Process(each.process.pid).cpu_times()[:2]) for each in servers)


async def student(client, rng):
    """A new null every few seconds, whether or not the last answer was slow."""
    times, due = [], time.monotonic() + rng.uniform(0, EVERY)
    for _ in range(ROUNDS):
        await asyncio.sleep(due - time.monotonic())
        times.append(await client.run(NULL, round(rng.uniform(-2, 4), 6)))
        due += EVERY
    return times


async def simulator(server, seed, patience=None):
    """Asks for the largest simulation again and again. With `patience`, leaves in mid-run."""
    for attempt in range(100):
        changes = {"view": "rates", "replicates": MAX_REPLICATES, "seed": 1000 * seed + attempt}
        query = query_for(State().with_example("remission").changed({"simulate": changes}))
        async with visitor(server, "simulate", query) as client:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(client.run(), patience)


async def room(servers, work, size, others=()):
    async with contextlib.AsyncExitStack() as stack:
        places = itertools.islice(itertools.cycle(servers), size)
        clients = [await stack.enter_async_context(visitor(server)) for server in places]
        for client in clients:
            await client.run()
        background = [asyncio.create_task(other) for other in others]
        await asyncio.sleep(2 * bool(others))
        rng, before = random.Random(work), cpu(servers)
        times = 1000 * np.ravel(await asyncio.gather(*(student(c, rng) for c in clients)))
        note = f"median {np.median(times):.0f} ms; {sum(map(megabytes, servers)):.0f} MB"
        if not others:
            note += f"; {1000 * (cpu(servers) - before) / len(times):.1f} ms of CPU a change"
        for task in background:
            assert not task.done(), task.exception()
            task.cancel()
        await asyncio.gather(*background, return_exceptions=True)
    return Row(f"{work}, p95", np.percentile(times, 95), note=note)


async def rush(server):
    query = query_for(State().with_example("sleep").changed({"question.cutoff.level": 0.9}))

    async def arrive():
        async with visitor(server, query=query) as client:
            await client.run()
            assert "at the 10% level" in client.boards()

    start = time.perf_counter()
    await asyncio.gather(*(arrive() for _ in range(100)))
    return Row("100 users open one link on a new server", time.perf_counter() - start, "s")


async def endurance(server):
    rng, sizes = np.random.default_rng(1), []
    async with visitor(server) as client:
        await client.run()
        for change in range(1, 5001):
            await client.run("data-box", " ".join(f"{v:.4f}" for v in rng.normal(size=20)))
            if change % 1000 == 0:
                sizes.append(megabytes(server))
    note = "after each thousand: " + ", ".join(f"{size:.0f}" for size in sizes)
    return Row("Memory after 5,000 changes to new data", sizes[-1], "MB", note=note)


async def before_restart(server):
    queries = []
    for index in range(100):
        async with visitor(server) as client:
            await client.run()
            await client.run(NULL, index / 100)
            queries.append(client.query)
    return queries


async def after_restart(server, queries):
    async def kept(index):
        async with visitor(server, query=queries[index]) as client:
            await client.run()
            return f'"μ = {index / 100:g} is ' in client.boards()

    found = await asyncio.gather(*map(kept, range(len(queries))))
    return Row("Users, of 100, with their own null after a restart", sum(found), "")


def measure():
    with serve() as server:
        yield asyncio.run(rush(server))
        yield asyncio.run(room([server], "100 users, each with a new null every 5 s", 100))
        heavy = [simulator(server, seed) for seed in range(5)]
        yield asyncio.run(room([server], "The same, beside five largest simulations", 100, heavy))
        leaving = [simulator(server, seed, 1.0) for seed in range(5, 10)]
        yield asyncio.run(room([server], "The same, beside five who leave mid-run", 100, leaving))
        queries = asyncio.run(before_restart(server))
    with serve() as server:
        yield asyncio.run(after_restart(server, queries))
    for size in (200, 300):
        with serve() as server:
            yield asyncio.run(room([server], f"{size} users", size))
    with serve() as server, serve() as replica:
        yield asyncio.run(room([server, replica], "300 users on two processes", 300))
    with serve() as server:
        yield asyncio.run(endurance(server))
