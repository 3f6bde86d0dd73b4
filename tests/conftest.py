import gc
import os
import signal

from hypothesis import HealthCheck, settings

from app.python_tuning import tune_python
from app.registry import run_kinds
from app.runs.kinds import register_kinds

pytest_plugins = ["tests.support.database", "tests.support.runs", "tests.support.web"]

tune_python()
# A job in a shell's background ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
register_kinds(run_kinds)
# Each further process takes a second to load. tests/test_web_processes.py has several.
os.environ["FIGPROOF_WEB_PROCESSES"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_sessionfinish():
    """pytest collects garbage five times as it ends, which would take seconds."""
    gc.collect()
    gc.freeze()
