"""The yield, speed and memory of the `derived` recipe, through the commands.

    python -m bench.deriving [--half tune|report] [--every N] [--benchmark] [-o FOLDER] [OPTION ...]

Each half of the FormalGeo7k sample is imported into an empty database, derived from and exported.
A usable seed is one that the run chose and whose answer is verified. Processor time is that of the
command, its processes and Postgres. `per_second` is of `generate`, which also verifies the seeds,
and `per_second_end_to_end` adds the import and the export. Other options go to `generate`.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import func, select

from app.catalog.models import Seed, SeedVerification, Variant
from app.db.engine import transaction
from app.db.startup import open_database
from app.runs.models import Step
from bench.harness import FIGPROOF, SHARED, family_seconds, throwaway_home

Json = dict[str, Any]


def write_half(folder: Path, half: str, every: int) -> Path:
    shutil.unpack_archive(SHARED / "datasets" / "formalgeo7k-quarter.tar.gz", folder)
    (problems,) = folder.rglob("problems")
    files = sorted(problems.glob("*.json"), key=lambda each: int(each.stem))
    chosen = [each for each in files if (int(each.stem) % 8 == 0) == (half == "tune")]
    for each in set(files) - set(chosen[::every]):
        each.unlink()
    return problems.parent


def _processor_seconds(postgres: psutil.Process) -> tuple[float, float]:
    """Those of the commands that have ended, and those of Postgres."""
    commands = resource.getrusage(resource.RUSAGE_CHILDREN)
    return commands.ru_utime + commands.ru_stime, family_seconds(postgres)


def _resident_mb(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        family = (process, *process.children(recursive=True))
        return sum(each.memory_info().rss for each in family) // 10**6
    return 0


def time_command(postgres: psutil.Process, *arguments: object) -> tuple[Json, Json]:
    """Return what a command prints, and what it costs."""
    before, start, sizes = _processor_seconds(postgres), time.perf_counter(), [0]
    command = [FIGPROOF, *map(str, arguments), "--project", "p", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        printed = None
        while printed is None:
            sizes.append(_resident_mb(psutil.Process(process.pid)))
            with suppress(subprocess.TimeoutExpired):
                printed, _ = process.communicate(timeout=0.5)
    assert process.returncode == 0, command
    own, database = (b - a for a, b in zip(before, _processor_seconds(postgres), strict=True))
    return json.loads(printed), {
        "seconds": round(time.perf_counter() - start, 1),
        "processor_seconds": round(own + database, 1),
        "of_which_postgres": round(database, 1),
        "peak_mb_by_halfway": max(sizes[: len(sizes) // 2 + 1]),
        "peak_mb": max(sizes),
    }


def measure(half: str, options: argparse.Namespace, passed_on: list[str]) -> Json:
    with throwaway_home() as home:
        os.environ.update(FIGPROOF_HOME=str(home), FIGPROOF_DATABASE_URL="")
        folder, output = write_half(home / "data", half, options.every), home / f"{half}.zip"
        with open_database():
            (pid_file,) = home.rglob("postmaster.pid")
            postgres = psutil.Process(int(pid_file.read_text().split()[0]))
            if options.benchmark:
                time_command(postgres, "import", SHARED / "datasets" / "geometry3k-test.tar.gz")
            imported, importing = time_command(postgres, "import", folder)
            run, deriving = time_command(postgres, "generate", "--recipe", "derived", *passed_on)
            export, exporting = time_command(postgres, "export", "-o", output, "--format=figproof")
            with transaction() as db:
                chosen = select(func.count()).join_from(Step, Seed, Seed.id == Step.subject_id)
                usable = db.scalar(chosen.where(Seed.verification == SeedVerification.VERIFIED))
                made = db.execute(select(Variant.seed_id, Variant.kind, Variant.steps)).all()
        if options.output:
            shutil.copy(output, options.output)
    rows, costs = export["rows"], {"import": importing, "generate": deriving, "export": exporting}
    in_all = sum(each["processor_seconds"] for each in costs.values())
    return {
        "seeds": imported["seeds"],
        "usable_seeds": usable,
        "fruitful_seeds": len({each.seed_id for each in made}),
        "statuses": run["made"]["statuses"],
        "exported": rows,
        "per_usable_seed": round(rows / usable, 2),
        "per_second": round(rows / deriving["processor_seconds"], 1),
        "per_second_end_to_end": round(rows / in_all, 1),
        "kinds": dict(Counter(each.kind for each in made).most_common()),
        "steps": dict(sorted(Counter(each.steps for each in made).items())),
        **costs,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--half", choices=["tune", "report"])
    parser.add_argument("--every", type=int, default=1, help="Take one problem in this many.")
    parser.add_argument("--benchmark", action="store_true", help="Import Geometry3K's test too.")
    parser.add_argument("-o", "--output", type=Path, help="Keep the exports in this folder.")
    options, passed_on = parser.parse_known_args()
    halves = [options.half] if options.half else ["tune", "report"]
    print(json.dumps({half: measure(half, options, passed_on) for half in halves}, indent=2))


if __name__ == "__main__":
    main()
