"""Batches, threads and progress.

Work is cut into batches by the input alone, and results come back in order, so output never depends on the number of
threads. Pools last for one call, which keeps the library usable after a fork.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from textkin.errors import TextkinError

Item = TypeVar("Item")
Result = TypeVar("Result")

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

BATCH_CHARACTERS = 1 << 17
_TEXT_OVERHEAD = 32  # what a text costs beyond its characters, so that empty texts make bounded batches too

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def showing_progress(display: Display) -> Iterator[None]:
    """Send the progress of this thread's work to `display`. Without one the library is silent."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def progress(title: str | None, total: int | None = None) -> AbstractContextManager[Advance]:
    """Enter to announce a step; call what it yields with each amount done."""
    display = _display.get()
    return display(title, total) if display and title else nullcontext(lambda _: None)


def thread_count(n_jobs: int | None) -> int:
    """None and -1 mean every core that this process may use, -2 all but one, and so on."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if n_jobs is None:
        return cores
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise TextkinError(f"n_jobs (--jobs) cannot be {n_jobs!r}. Give a number of threads, or -1 for all cores.")
    return int(n_jobs) if n_jobs > 0 else max(1, cores + 1 + int(n_jobs))


_limit_lock = threading.Lock()
_limits: list[Any] = []


@contextmanager
def repeatable_sums() -> Iterator[None]:
    """Hold BLAS to one thread, as its sums depend on how it splits them. The last thread to leave lifts the limit."""
    with _limit_lock:
        _limits.append(_libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _limit_lock:
            _limits.pop().restore_original_limits()


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401 - it brings a BLAS of its own, which must be loaded to be found
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def stream(work: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None) -> Iterator[Result]:
    """Yield `work(item)` for each item in order, reading only a few items ahead."""
    threads = thread_count(n_jobs)
    if threads == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def run(
    work: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None, title: str | None = None
) -> list[Result]:
    """Return `work(item)` for each item, computed on threads, with progress shown under `title`."""
    results = []
    with progress(title, len(items)) as advance:
        for result in stream(work, items, n_jobs if len(items) > 1 else 1):
            results.append(result)
            advance(1)
    return results


def spans(count: int, size: int) -> list[slice]:
    """Cut `range(count)` into slices of `size`. There is always one, so that no rows give an empty result."""
    return [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]


def text_batches(texts: Sequence[str], characters: int = BATCH_CHARACTERS) -> list[Sequence[str]]:
    """Cut texts into runs of about `characters`. There is always one run."""
    if len(texts) < 2:
        return [texts]
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + _TEXT_OVERHEAD)
    cuts = (np.flatnonzero(np.diff(ends // characters)) + 1).tolist()
    return [texts[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(texts)], strict=True)]
