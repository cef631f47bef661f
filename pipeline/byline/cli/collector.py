"""Python's cycle collector, set for a process that is byline's own. The library leaves it alone.

LangChain and boto3 make some 150,000 objects that live until the end. By default they are searched for
cycles again and again as they are made, and then taken apart one by one at exit.
"""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_seldom() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For imports: what is made within is never searched."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
