"""The entry point: it mounts the commands and turns failures into one line each."""

import io
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from textkin.cli import atlas, evaluate, inspect, predict, train, wiki
from textkin.cli.progress import ProgressLine
from textkin.cli.show import notice
from textkin.errors import TextkinError

FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141

app = App(
    name="textkin",
    help="Classify text with few labels, on a CPU, with Wikipedia topics and compression.",
    default_parameter=Parameter(negative=(), json_dict=False, json_list=False),
    help_format="plaintext",
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
app.command(train.train, sort_key=0)
app.command(predict.predict, sort_key=1)
app.command(evaluate.evaluate, sort_key=2)
app.command(inspect.inspect, sort_key=3)
app.command(wiki.app)
app.command(atlas.app)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a label may not fit the terminal's encoding
    try:
        command, bound, _ = app.parse_args(arguments, print_error=False, exit_on_error=False)
        if getattr(command, "__module__", "").startswith("textkin."):
            from textkin.parallel import showing_progress  # not for --help, which should not wait for numpy

            with showing_progress(ProgressLine()):
                command(*bound.args, **bound.kwargs)
        else:
            command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except CycloptsError as error:
        return _fail(f"{' '.join(str(error).split())} See --help.", MISUSED)
    except TextkinError as error:
        return _fail(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would complain as it exits
        return PIPE_CLOSED
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename and error.strerror else f"{error}.")
    except MemoryError:
        return _fail("out of memory. Use fewer rows, fewer classes or fewer threads (--jobs).")
    except KeyboardInterrupt:
        return _fail("interrupted. Earlier files are unchanged.", INTERRUPTED)
    return 0


def _fail(message: str, code: int = FAILED) -> int:
    notice(f"error: {message}")
    return code
