"""A drawing process: `python -m app.wolfram.backends.worker DESCRIPTOR [MODULE ...]`."""

import gc
import importlib
import logging
import os
import pickle
import resource
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from app.python_tuning import tune_python
from app.wolfram import budget
from app.wolfram.backends.interface import Drawing
from app.wolfram.errors import WolframError
from app.wolfram.evaluation.evaluator import Evaluator
from app.wolfram.evaluation.registry import load_builtins
from app.wolfram.graphics.png import to_png, warm_up
from app.wolfram.graphics.svg import to_svg
from app.wolfram.program import scene_of

_NICENESS = 5
_PYTHON_FRAMES = 10_000  # room for a program's function to call itself about a thousand deep


class _OutOfTime(BaseException):
    """Not an Exception, so that no library swallows it."""


def main(descriptor: str, *modules: str) -> None:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    tune_python()
    load_builtins()
    for module in modules:
        importlib.import_module(module)
    warm_up()
    gc.freeze()
    _confine()
    connection = Connection(int(descriptor))
    with suppress(EOFError, ConnectionError):
        connection.send("ready")
        while True:
            connection.send_bytes(_answer(*connection.recv()))


def _die_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _confine() -> None:
    os.nice(_NICENESS)
    sys.setrecursionlimit(_PYTHON_FRAMES)
    signal.signal(signal.SIGVTALRM, _interrupt)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # a lower limit is in force already
        resource.setrlimit(resource.RLIMIT_DATA, (budget.MEMORY_BYTES, budget.MEMORY_BYTES))


def _interrupt(*_: object) -> None:
    raise _OutOfTime


def _set_timers(*, running: bool) -> None:
    """The first interrupts Python. The second kills the process, even inside native code."""
    signal.setitimer(signal.ITIMER_VIRTUAL, (budget.SECONDS - 0.5) * running)
    signal.setitimer(signal.ITIMER_PROF, budget.SECONDS * running)


def _answer(want: str, program: str) -> bytes:
    ev = Evaluator()
    try:
        _set_timers(running=True)
        try:
            with ev.guard():
                return _draw(ev, want, program)
        finally:
            _set_timers(running=False)
    except WolframError as error:
        message, line = error.message, error.line
    except _OutOfTime:
        message, line = budget.TOO_SLOW, ev.line
    except Exception as error:
        logging.getLogger(__name__).exception("The interpreter failed on a program.")
        message, line = f"figproof cannot draw this ({type(error).__name__}).", ev.line
    return pickle.dumps(WolframError(message, line))


def _draw(ev: Evaluator, want: str, program: str) -> bytes:
    scene = scene_of(program, ev)
    if want == "scene":
        reply = pickle.dumps(scene)
    elif len(svg := to_svg(scene)) > budget.OUTPUT_BYTES:
        raise WolframError(budget.TOO_BIG)
    else:
        reply = pickle.dumps(Drawing(to_png(scene), svg, scene))
    if len(reply) > budget.OUTPUT_BYTES:
        raise WolframError(budget.TOO_BIG)
    return reply


if __name__ == "__main__":
    main(*sys.argv[1:])
