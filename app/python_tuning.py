"""How Python itself is set up, in a command and in each process that it starts."""

import atexit
import gc
import os
import sys


def tune_python() -> None:
    # Imports and exports hold many small objects, which the collector would keep revisiting.
    gc.set_threshold(50_000)
    # Otherwise Python would look through every object once more as it ends.
    atexit.register(gc.freeze)
    # A thread that is back from the database should not wait long for a busy one.
    sys.setswitchinterval(0.001)
    # The matrices here are small, and NumPy's extra threads would only spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
