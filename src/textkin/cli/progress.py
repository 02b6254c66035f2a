"""Progress on standard error: bars on a terminal, and a plain line now and then in a log. Quick steps show nothing."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from textkin.cli.show import printable

_QUIET_SECONDS = 2.0
_LOG_SECONDS = 10.0
_TICK_SECONDS = 0.2
_BAR_WIDTH = 24
_ERASE_LINE = "\r\x1b[K"


@dataclass(eq=False)
class _Step:
    title: str
    total: int | None
    done: int = 0

    def advance(self, amount: int) -> None:
        self.done += amount

    def describe(self) -> str:
        if not self.total:
            return f"{printable(self.title)}: {self.done:,}" if self.done else printable(self.title)
        share = min(self.done / self.total, 1)
        return f"{printable(self.title)} [{'#' * int(share * _BAR_WIDTH):<{_BAR_WIDTH}}] {share:.0%}"


@dataclass
class ProgressLine:
    """A display for `parallel.showing_progress`. It shows the outermost step and the innermost."""

    _steps: list[_Step] = field(default_factory=list)
    _started: float = field(default_factory=time.monotonic)
    _next_time: float = _QUIET_SECONDS

    @contextmanager
    def __call__(self, title: str, total: int | None) -> Iterator[Callable[[int], None]]:
        """Show a step while its block runs."""
        step, finished = _Step(title, total), threading.Event()
        self._steps.append(step)
        painter = threading.Thread(target=self._paint, args=(finished,), daemon=True) if len(self._steps) == 1 else None
        if painter:
            painter.start()
        try:
            yield step.advance
        finally:
            self._steps.remove(step)
            if painter:
                finished.set()
                painter.join()

    def _paint(self, finished: threading.Event) -> None:
        on_terminal, painted = sys.stderr.isatty(), False
        while not finished.wait(_TICK_SECONDS):
            seconds, steps = time.monotonic() - self._started, self._steps[:]
            if seconds < self._next_time or not steps:
                continue
            outer = f"{printable(steps[0].title)}: " if len(steps) > 1 else ""
            line = f"{seconds:4.0f} s  {outer}{steps[-1].describe()}"
            if on_terminal:
                line, painted = _ERASE_LINE + line[: shutil.get_terminal_size().columns - 1], True
            else:
                line, self._next_time = line + "\n", seconds + _LOG_SECONDS
            print(line, end="", file=sys.stderr, flush=True)
        if painted:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
