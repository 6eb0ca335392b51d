"""What a change reruns, as a websocket client sees it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from likelihood.dashboard.simulate.settings import MAX_REPLICATES
from likelihood.dashboard.state import State
from tests.visitor import query_for, visitor


def apart(visit):
    """Playwright has this thread's event loop."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, visit).result()


def test_a_new_null_leaves_the_frame_alone_and_new_data_do_not(server):
    async def visit():
        async with visitor(server) as client:
            await client.run()
            await client.run("question.values.mu", 2.5)
            assert "μ = 2.5 is" in client.boards()
            assert not client.of_kind("text_area") and not client.of_kind("page_link")
            await client.run("data-box", "4 5 9")
            assert "μ = 2.5 is" in client.boards() and client.of_kind("page_link")
            return client.query

    assert apart(visit())


def test_a_change_within_the_page_ends_a_simulation(server):
    changes = {"view": "rates", "replicates": MAX_REPLICATES, "seed": 4321}
    query = query_for(State().with_example("remission").changed({"simulate": changes}))

    async def visit():
        async with visitor(server, "simulate", query) as client:
            await client.ask()
            await client.listen(until="progress")
            field = next(name for name in client.fields if name.startswith("question.values."))
            await client.ask(field, 1.25)
            await client.listen(until="number_input")
            return client.endings

    assert apart(visit()) == ["FINISHED_EARLY_FOR_RERUN"]


def test_a_second_request_does_not_cut_the_reading_of_data_short(server):
    many = " ".join(str(index % 7) for index in range(35_000))

    async def visit():
        async with visitor(server) as client:
            await client.run()
            await client.ask("data-box", many)
            await asyncio.sleep(0.02)
            await client.run("data-box", many)
            return client.boards()

    assert "Best fit: μ = 3," in apart(visit())
