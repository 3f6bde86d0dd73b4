"""Running a `figproof` command without waiting a second or two for its libraries to load.

Each command is still a process of its own. It is forked from one that has loaded the libraries and
the mathematics, but no table, task or kind of run, so a command that forgets to import one fails
here too. The tests of starting, signals and terminals run the installed program instead.
"""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "tests.support.preloaded"])
_SECONDS = 180


def run_forked(environment, *arguments):
    command = ["figproof", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = _FORKS.Process(target=_run, args=(command, dict(environment), outputs))
        process.start()
        try:
            process.join(_SECONDS)
            assert process.exitcode is not None, f"{command} did not end"
        finally:
            process.kill()
        return CompletedProcess(command, process.exitcode, *(x.read_text() for x in outputs))


def _run(command, environment, outputs):
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = command
    for descriptor, path in enumerate(outputs, 1):
        with path.open("w") as file:
            os.dup2(file.fileno(), descriptor)

    from app.cli import main

    try:
        main()
    finally:
        # A forked process waits for its children before it tells their pool to stop.
        for child in multiprocessing.active_children():
            child.kill()
