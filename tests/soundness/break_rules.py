#!/usr/bin/env python3
"""Break the prover's rules on purpose, one at a time, and see that a test catches each.

    break_rules.py [--build COMMAND] [--clverify BIN] [--only TEXT]
    break_rules.py --dry-run

Each breakage edits one source file in place. The file is put back afterwards, and the program is built and tested
once more. A dry run only checks that each edit still fits its file.
"""
import argparse
import dataclasses
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESTS = {"regression cases": ["tests/accept.py", "tests/cases/regressions"],
         "generated kernels": ["tests/soundness/compare.py", "--decided", "0", "--timeout", "2"],
         "protocols": ["tests/soundness/protocols.py"]}


@dataclasses.dataclass
class Breakage:
    belief: str  # what the broken prover takes to be true
    file: str
    old: str
    new: str


BREAKAGES = [
    Breakage("a global fence orders local memory", "checker/summary/summary.cpp",
             "return sync.fences_local;", "return sync.fences_local || sync.fences_global;"),
    Breakage("a barrier orders other groups", "checker/prover/ordering.cpp",
             "pair.relation == Relation::SameGroup &&", "pair.relation != Relation::Any &&"),
    Breakage("a loop's index never wraps", "checker/summary/trip_count.cpp",
             "if (!entails({test.condition, has_moved_on}, stays)) return false;", "entails({has_moved_on}, stays);"),
    Breakage("a group leaves each loop together", "checker/prover/divergence.cpp",
             "      check_iterations(meeting, id);\n", ""),
    Breakage("an unlock needs no fence", "checker/protocols/history.cpp",
             "return holds_at(write, is_fenced);", "return true;"),
]


def fails(test: list[str], clverify: str) -> bool:
    command = [sys.executable, "-B", *test, "--clverify", clverify]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.stderr:
        sys.exit(f"{test[0]} did not run:\n{done.stderr}")
    return done.returncode != 0


def tests_that_catch(breakage: Breakage, build: list[str], clverify: str) -> list[str]:
    path = ROOT / breakage.file
    source = path.read_text()
    try:
        path.write_text(source.replace(breakage.old, breakage.new))
        subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    finally:
        path.write_text(source)
    return [name for name, test in TESTS.items() if fails(test, clverify)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=shlex.split, default="cmake --build build --target clverify", metavar="COMMAND")
    parser.add_argument("--clverify", default="build/clverify")
    parser.add_argument("--only", default="", metavar="TEXT")
    parser.add_argument("--dry-run", action="store_true")
    options = parser.parse_args()
    for breakage in BREAKAGES:
        if (ROOT / breakage.file).read_text().count(breakage.old) != 1:
            sys.exit(f"{breakage.file} no longer has `{breakage.old.strip()}` exactly once")
    if options.dry_run:
        return 0

    missed = 0
    try:
        for breakage in (breakage for breakage in BREAKAGES if options.only in breakage.belief):
            catchers = tests_that_catch(breakage, options.build, options.clverify)
            print(f"{breakage.belief}: {'caught by ' + ', '.join(catchers) if catchers else 'MISSED'}", flush=True)
            missed += not catchers
    finally:
        subprocess.run(options.build, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    if any(fails(test, options.clverify) for test in TESTS.values()):
        sys.exit("a test fails with no rule broken, so this shows nothing")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
