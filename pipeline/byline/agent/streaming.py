"""Synchronous work as a stream of its updates and then its result. Leaving the stream stops the work."""

import asyncio
import queue
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from byline.threads import spawn

# Given where to tell its updates, the signal to stop, and the caller's event loop if there is one.
Work = Callable[[Callable[[Any], None], threading.Event, asyncio.AbstractEventLoop | None], Any]


def streamed(work: Work) -> Iterator[Any]:
    updates: queue.SimpleQueue[Any] = queue.SimpleQueue()
    stop = threading.Event()
    spawn(lambda: work(updates.put, stop, None)).add_done_callback(updates.put)
    try:
        while not isinstance(update := updates.get(), Future):
            yield update
        yield update.result()
    finally:
        stop.set()


async def astreamed(work: Work) -> AsyncIterator[Any]:
    updates: asyncio.Queue[Any] = asyncio.Queue()
    stop, loop = threading.Event(), asyncio.get_running_loop()

    def put(update: Any) -> None:
        with suppress(RuntimeError):  # A cancelled run can outlive its event loop.
            loop.call_soon_threadsafe(updates.put_nowait, update)

    # A thread of its own: the event loop's pool would let only a few runs go at once.
    spawn(lambda: work(put, stop, loop)).add_done_callback(put)
    try:
        while not isinstance(update := await updates.get(), Future):
            yield update
        yield update.result()
    finally:
        stop.set()
