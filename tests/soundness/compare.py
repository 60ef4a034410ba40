#!/usr/bin/env python3
"""Compare the prover, exhaustive exploration and Oclgrind on generated kernels.

    compare.py [--clverify BIN] [--first SEED] [--count N] [--decided PERCENT]
    compare.py --show SEED

Exits 0 when nobody contradicts anybody, and enough kernels are decided.
"""
import argparse
import collections
import dataclasses
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from generator import CELLS, Kernel, generate

KINDS = ("data-race", "barrier-divergence", "out-of-bounds", "deadlock")
OCLGRIND_KINDS = {"data race": "data-race", "divergence": "barrier-divergence", "Invalid read": "out-of-bounds",
                  "Invalid write": "out-of-bounds"}
BATCH = 100


@dataclasses.dataclass
class Answer:
    verdict: str
    proved: set[str]
    found: set[str]


def launch_options(kernel: Kernel) -> list[str]:
    buffers = [word for name in ("a", "b", "in", "gate") for word in ("--buffer", f"{name}={CELLS}")]
    sizes = [word for name, values in dataclasses.asdict(kernel.launch).items()
             for word in (f"--{name.replace('_', '-')}", ",".join(map(str, values)))]
    return [*sizes, "--cl-std", "CL2.0" if kernel.launch.is_uneven() else "CL1.2", "--progress", kernel.progress,
            "--no-infer", "--arg", f"n={kernel.n}", *buffers]


def ask_clverify(clverify: str, path: Path, kernel: Kernel, engine: str, timeout: int) -> Answer:
    command = [clverify, "--format", "json", "--no-cache", "--timeout", str(timeout), "--engine", engine, str(path)]
    report = json.loads(subprocess.run(command + launch_options(kernel), capture_output=True, check=False).stdout)
    broken = report["verdict"] == "error" or re.search("internal error|crash", report.get("message") or "")
    proved = {kind for kind, state in report.get("checks", {}).items() if state == "proved"}
    return Answer("broken" if broken else report["verdict"], proved,
                  {finding["kind"] for finding in report.get("findings", [])})


def suits_oclgrind(kernel: Kernel) -> bool:
    """It knows no hand-overs and would spin for ever, and it fails on the OpenCL 2.0 that uneven groups need."""
    return not kernel.synchronises and not kernel.launch.is_uneven()


def ask_oclgrind(seeds: range) -> dict[str, set[str]]:
    """The kinds of fault that one run of each kernel shows."""
    plain = [str(seed) for seed in seeds if suits_oclgrind(generate(seed))]
    command = ["oclgrind", "--data-races", "--uniform-writes", "--max-errors", "100000000", "/usr/bin/python3",
               str(Path(__file__).with_name("oclgrind_host.py")), *plain]
    log = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stderr
    found: dict[str, set[str]] = collections.defaultdict(set)
    for message, name in re.findall(r"^(\S.*)\n\s+Kernel:\s+(\w+)", log, re.MULTILINE):
        found[name] |= {kind for words, kind in OCLGRIND_KINDS.items() if words in message}
    return found


def contradictions(answers: dict[str, Answer], seen: set[str]) -> list[str]:
    problems = [f"{engine} broke" for engine, answer in answers.items() if answer.verdict == "broken"]
    found = set().union(*(answer.found for answer in answers.values()))
    if "benign-race" in found:  # a data race to Oclgrind
        seen = seen - {"data-race"}
    # After a divergence or a race nothing is defined, so the tools may differ on what else goes wrong.
    for engine, answer in answers.items():
        faults = (found | seen) & set(KINDS)
        if faults and answer.verdict == "verified":
            problems.append(f"FALSE PROOF by {engine} of {sorted(faults)}, where Oclgrind sees {sorted(seen)}")
        elif not faults & {"data-race", "barrier-divergence"} and faults & answer.proved:
            problems.append(f"FALSE PROOF by {engine} of {sorted(faults & answer.proved)}")
    return problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clverify", default="build/clverify")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--decided", type=float, default=98, metavar="PERCENT")
    parser.add_argument("--timeout", type=int, default=10)
    parser.add_argument("--show", type=int, metavar="SEED", help="print that kernel and its options")
    options = parser.parse_args()
    if options.show is not None:
        kernel = generate(options.show)
        print(f"{kernel.source}// {' '.join(launch_options(kernel))}")
        return 0

    counts: collections.Counter[str] = collections.Counter()
    end = options.first + options.count
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "kernel.cl")
        for first in range(options.first, end, BATCH):
            seeds = range(first, min(first + BATCH, end))
            seen = ask_oclgrind(seeds)
            for kernel in map(generate, seeds):
                path.write_text(kernel.source)
                answers = {engine: ask_clverify(options.clverify, path, kernel, engine, options.timeout)
                           for engine in ("both", "prover", "explorer")}
                counts.update(f"{engine} {answer.verdict}" for engine, answer in answers.items())
                problems = contradictions(answers, seen[kernel.name])
                counts["contradictions"] += bool(problems)
                if answers["both"].verdict == "defect" and not seen[kernel.name] and suits_oclgrind(kernel):
                    counts["defects that Oclgrind's one run does not show"] += 1
                    print(f"note {kernel.name}: only clverify finds {sorted(answers['both'].found)}", flush=True)
                if answers["both"].verdict == "inconclusive":
                    print(f"note {kernel.name}: undecided", flush=True)
                for problem in problems:
                    print(f"{kernel.name}: {problem}", flush=True)
    for what, count in sorted(counts.items()):
        print(f"{count:7} {what}")
    decided = counts["both verified"] + counts["both defect"]
    return int(counts["contradictions"] > 0 or decided * 100 < options.decided * options.count)


if __name__ == "__main__":
    sys.exit(main())
