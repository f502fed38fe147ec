"""Time the judge beside the alternatives, and print each figure with its target."""

import argparse
import os
import platform
import random
import tempfile
from pathlib import Path

from benchmarks import arrays, cohorts, commands, mathematics
from benchmarks.harness import Bench

SECTIONS = {
    "reference": mathematics.reference,
    "fixtures": mathematics.fixtures,
    "run": commands.single_file,
    "mistakes": commands.mistakes,
    "arrays": arrays.crossing,
    "commands": commands.the_rest,
    "correct": cohorts.correct_class,
    "mixed": cohorts.mixed_class,
    "scale": cohorts.scale,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; by default, all")
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
parser.add_argument("--full", action="store_true", help="run the other graders on every exponential file (40 minutes)")
options = parser.parse_args()
if unknown := set(options.sections) - set(SECTIONS):
    parser.error(f"unknown section {min(unknown)}")
print(f"Python {platform.python_version()}, {os.cpu_count()} cores, seed {options.seed}")
with tempfile.TemporaryDirectory() as scratch:
    os.environ.update(XDG_CACHE_HOME=f"{scratch}/cache", XDG_STATE_HOME=f"{scratch}/state")
    # Every program is timed as it runs once installed: from compiled bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    bench = Bench(Path(scratch), options.seed, options.full)
    for name in options.sections or SECTIONS:
        print(f"\n{name}", flush=True)
        SECTIONS[name](bench)
