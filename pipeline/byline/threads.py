"""Work done side by side.

The threads are daemons, unlike a ThreadPoolExecutor's, so a stalled page never holds up Ctrl-C.
"""

import contextvars
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def spawn(work: Callable[[], R]) -> Future[R]:
    future: Future[R] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    # LangChain's callbacks and tracing travel in context variables.
    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future


def parallel_map(work: Callable[[T], R], items: Iterable[T], at_once: int = 8) -> list[R]:
    """Results come in the order of `items`, whichever finished first."""
    slots = threading.Semaphore(at_once)
    futures = []
    for item in items:
        slots.acquire()
        futures.append(spawn(partial(work, item)))
        futures[-1].add_done_callback(lambda _: slots.release())
    return [future.result() for future in futures]
