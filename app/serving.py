"""The long-running commands: web processes with one worker, and a worker alone."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from app import web_processes
from app.console.escaping import escape_output
from app.db.engine import connect, database_url, transaction
from app.db.startup import open_database
from app.heartbeat import every_second
from app.python_tuning import tune_python
from app.registry import load_tasks, run_kinds
from app.runs.kinds import register_kinds

# Longer than a worker waits for the replies that have been paid for.
_STOP_SECONDS = 70


def serve(host: str, port: int, *, prepare: Callable[[], str] | None = None) -> None:
    """`prepare` runs once the database is open, and returns the path that the link leads to."""
    server = web_processes.load_web_server()
    with web_processes.listen(host, port) as listener, open_database():
        landing = prepare() if prepare else ""
        port = listener.getsockname()[1]
        # The worker is a process of its own, so that jobs never hold up a page.
        commands = [[__name__]]
        if others := web_processes.count_web_processes() - 1:
            web_processes.share_port(listener)
            commands += [[web_processes.__name__, host, str(port)]] * others
        with _children(commands), _on_interrupt(server.handle_exit):
            _announce(host, port, landing)
            server.run([listener])


def work() -> None:
    with open_database():
        print("The worker is running. Press Ctrl-C to stop it.", flush=True)
        _work_until(threading.Event().wait)


def _announce(host: str, port: int, landing: str) -> None:
    from app.accounts.first_start import issue_start_link

    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    with transaction() as db:
        secret = issue_start_link(db)
    then = f"?next={landing}" if landing else ""
    where = f"with this link, which works once:\n\n  {address}/sign-in/{secret}{then}"
    if secret is None:
        where = f"here:\n\n  {address}{landing}"
    print(f"figproof is running. Press Ctrl-C to stop it. Sign in {where}\n", flush=True)


@contextmanager
def _on_interrupt(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """For each signal that would raise KeyboardInterrupt, which an event loop takes badly."""
    signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    numbers = [each for each in signals if signal.getsignal(each) is signal.default_int_handler]
    for number in numbers:
        signal.signal(number, handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.default_int_handler)


@contextmanager
def _children(commands: list[list[str]]) -> Iterator[None]:
    """Keep a process running for each module and its arguments. One that dies is replaced."""
    running: dict[int, subprocess.Popen[bytes]] = {}

    def revive() -> None:
        for number, command in enumerate(commands):
            if number not in running or running[number].poll() is not None:
                running[number] = subprocess.Popen(
                    [sys.executable, "-P", "-m", *command],
                    env=os.environ | {"FIGPROOF_DATABASE_URL": database_url()},
                    stdin=subprocess.PIPE,  # never written: the child ends when it closes
                    process_group=0,  # Ctrl-C is for this process to handle
                )

    try:
        with every_second(revive):
            yield
    finally:
        _stop(list(running.values()))


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    def wait(seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for child in children:
            child.wait(max(0, deadline - time.monotonic()))

    try:
        for child in children:
            child.terminate()
        wait(3)
    except subprocess.TimeoutExpired:
        print("Waiting for the work in hand. Ctrl-C again abandons it.", file=sys.stderr)
        with suppress(subprocess.TimeoutExpired):
            wait(_STOP_SECONDS)
    finally:
        for child in children:
            child.kill()
            child.communicate()


def _work_for_parent() -> None:
    def stop_once(*_: object) -> None:
        # A service manager signals every process, and then the parent does so again.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sys.exit()

    escape_output()
    tune_python()
    signal.signal(signal.SIGTERM, stop_once)
    os.nice(10)
    connect(os.environ["FIGPROOF_DATABASE_URL"])
    _work_until(sys.stdin.read)


def _work_until(stopped: Callable[[], object]) -> None:
    from app.checks.due_checks import begin_rechecks
    from app.jobs.queue import Queue
    from app.jobs.worker import working
    from app.leaks.rematch_project import finish_all_matching
    from app.llm.endpoint import find_endpoint
    from app.runs.job_queue import calls_queue

    register_kinds(run_kinds)
    load_tasks()
    begin_rechecks()
    threading.Thread(target=finish_all_matching, daemon=True).start()
    endpoint = find_endpoint()
    calls = [calls_queue(endpoint)] if endpoint else []
    with working([Queue.COMPUTE, Queue.DERIVING, *calls]):
        stopped()


if __name__ == "__main__":
    _work_for_parent()
