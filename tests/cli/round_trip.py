#!/usr/bin/env python3
"""Checks that `clverify show` prints a launch as a .cvl program with the verdict of that launch.

Two verdicts agree if they are the same word, with the same findings of `data-race` and `barrier-divergence`. A file
with several kernels counts once for each. Prints the runs that do not agree, and then the counts.
"""
import argparse
import collections
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "soundness"))
from compare import launch_options  # noqa: E402
from generator import generate  # noqa: E402

KINDS = {"data-race", "barrier-divergence"}
SIZES = ("--global-size", "--local-size", "--num-groups")
SHARED_OPTIONS = {"--check": 1, "--progress": 1, "--resident-groups": 1, "--no-infer": 0}  # with their operands
FAILURES = ("differs", "refused")

Run = tuple[str, Path, list[str]]  # a name, a folder, and the arguments


def is_fixed_launch(args: list[str]) -> bool:
    sizes = [args[index + 1] for index, word in enumerate(args) if word in SIZES]
    has_host = any(word.endswith((".c", ".cpp", ".cvl")) for word in args)
    return len(sizes) >= 2 and "*" not in "".join(sizes) and not has_host


def runs_of(suite: Path, corpus: Path) -> Iterator[Run]:
    if suite.is_dir():
        cases = [(path.parent.name, path.parent, json.loads(path.read_text()))
                 for path in sorted(suite.glob("*/case.json"))]
    else:
        lines = [json.loads(line) for line in suite.read_text().splitlines()]
        cases = [(line["id"], corpus / line["repo"] / line["dir"], line) for line in lines]
    for name, folder, case in cases:
        yield from ((name, folder, run["args"]) for run in case["runs"] if is_fixed_launch(run["args"]))


def generated_runs(count: int, folder: Path) -> Iterator[Run]:
    for kernel in map(generate, range(count)):
        (folder / "generated.cl").write_text(kernel.source)
        yield kernel.name, folder, ["generated.cl", *launch_options(kernel)]


class RoundTrip:
    def __init__(self, clverify: Path, scratch: Path, timeout: int) -> None:
        self.clverify = clverify.resolve()
        self.program = scratch / "shown.cvl"
        self.options = ["--format=json", "--no-cache", "--jobs=1", f"--timeout={timeout}"]

    def call(self, folder: Path, *args: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.clverify, *args], cwd=folder, capture_output=True, text=True, errors="replace")

    def check(self, folder: Path, *args: str) -> Any:
        return json.loads(self.call(folder, *args, *self.options).stdout)

    def outcomes(self, folder: Path, args: list[str]) -> Iterator[tuple[str, str]]:
        """For each kernel, a word and the details."""
        report = self.check(folder, *args)
        if report["verdict"] == "error":
            yield "invalid", ""
            return
        shared = [word for index, option in enumerate(args) if option in SHARED_OPTIONS
                  for word in args[index:index + 1 + SHARED_OPTIONS[option]]]
        for subject in report["subjects"]:
            chosen = ["--kernel", subject["name"].split("`")[1]] if len(report["subjects"]) > 1 else []
            shown = self.call(folder, "show", *args, *chosen)
            if shown.returncode != 0:
                yield "too large" if "at most" in shown.stderr else "refused", shown.stderr
                continue
            self.program.write_text(shown.stdout)
            again = self.check(folder, str(self.program), *shared)
            before = subject["verdict"], kinds_in(report, subject["name"])
            after = again["verdict"], kinds_in(again, again["subjects"][0]["name"])
            details = f"{before} became {after}: {again['message']}"
            yield f"same ({before[0]})" if before == after else "differs", details


def kinds_in(report: Any, subject: str) -> list[str]:
    return sorted(KINDS & {finding["kind"] for finding in report["findings"] if subject in finding["subjects"]})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", type=Path, help="folders of cases, or manifests")
    parser.add_argument("--clverify", type=Path, required=True)
    parser.add_argument("--corpus", type=Path, default=Path(), help="holds OWNER/NAME for each repository")
    parser.add_argument("--generated", type=int, default=0, help="how many seeded kernels to add")
    parser.add_argument("--only", default="", help="part of the name of a case")
    parser.add_argument("--timeout", type=int, default=60)
    options = parser.parse_args()
    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        trip = RoundTrip(options.clverify, Path(scratch), options.timeout)
        sources = [runs_of(suite, options.corpus) for suite in options.suites]
        for runs in [*sources, generated_runs(options.generated, Path(scratch))]:
            for name, folder, args in runs:
                for word, details in trip.outcomes(folder, args) if options.only in name else ():
                    counts[word] += 1
                    if word in FAILURES:
                        print(f"{word}: {name}: {' '.join(args)}: {details.strip()}", flush=True)
    print(", ".join(f"{count} {word}" for word, count in sorted(counts.items())))
    return int(any(counts[word] for word in FAILURES))


if __name__ == "__main__":
    sys.exit(main())
