#!/usr/bin/env python3
"""Run acceptance cases (see tests/cases/README.md) through clverify and score the answers.

    accept.py [--clverify BIN] [--corpus DIR] [--right PERCENT] [--only TEXT] SUITE...

A suite is a case folder, a folder of them, or a .jsonl manifest. Exits 0 when no answer is wrong
and at least PERCENT of them are right. Unless a case lists them, `inconclusive`, `error` and a
`conditional` in place of `verified` are neither right nor wrong; any other unlisted verdict is wrong.
"""
import argparse
import collections
import contextlib
import csv
import dataclasses
import json
import os
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
EXIT_CODES = {"verified": 0, "conditional": 0, "accepted": 0, "defect": 1, "error": 2, "inconclusive": 3}
WRONG = ("MISSED", "FALSE-ALARM", "WRONG-FINDING", "ACCEPTED-BAD", "BAD-REPORT", "CRASH", "HANG", "NO-SOURCE")
NO_ANSWER = {"error", "inconclusive"}
MUST_PROVE = {"data-race", "barrier-divergence", "deadlock"}
GRACE_S = 5


@dataclasses.dataclass
class Run:
    name: str
    folder: Path
    expected: Json


@dataclasses.dataclass
class Result:
    outcome: str
    detail: str = ""
    cpu_s: float = 0.0
    wall_s: float = 0.0
    rss_mb: float = 0.0


def runs_of(name: str, folder: Path, case: Json) -> Iterator[Run]:
    for index, expected in enumerate(case["runs"]):
        yield Run(name if len(case["runs"]) == 1 else f"{name}#{index}", folder, expected)


def load(suite: Path, corpus: Path) -> Iterator[Run]:
    if suite.suffix == ".jsonl":
        for case in map(json.loads, filter(bytes.strip, suite.read_bytes().splitlines())):
            yield from runs_of(case["id"], corpus / case["repo"] / case["dir"], case)
    else:
        for path in sorted(suite.rglob("case.json")):
            yield from runs_of(path.parent.name, path.parent, json.loads(path.read_bytes()))


@dataclasses.dataclass
class Finding:
    kind: str
    is_error: bool
    lines: set[int]

    def matches(self, wanted: Json) -> bool:
        kinds = [wanted["kind"]] if isinstance(wanted["kind"], str) else wanted["kind"]
        return self.kind in kinds and ("lines" not in wanted or not self.lines.isdisjoint(wanted["lines"]))


def read_report(args: list[str], status: int, output: bytes) -> tuple[str, str, list[Finding]]:
    """The verdict, message and findings. Raises ValueError for a report that breaks the interface."""
    try:
        report = json.loads(output.decode())
        verdict = report["verdict"]
        message = " ".join((report.get("message") or "").split()).encode(errors="replace").decode()
        findings = [Finding(finding["kind"], finding["severity"] == "error",
                            {location.get("line") for location in finding.get("locations", [])})
                    for finding in report.get("findings", [])]
        unwitnessed = any(finding["severity"] == "error" and not isinstance(finding.get("witness"), dict)
                          for finding in report.get("findings", []))
        proved = {kind for kind, state in report.get("checks", {}).items() if state in ("proved", "suppressed")}
        due = 0 if verdict == "inconclusive" and "--allow-inconclusive" in args else EXIT_CODES[verdict]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"exit {status} without a valid JSON report ({type(error).__name__}: {error})") from error
    if not all(isinstance(finding.kind, str) for finding in findings):
        raise ValueError("a finding's kind is not a string")
    if status != due:
        raise ValueError(f"verdict {verdict} with exit {status}")
    if verdict in NO_ANSWER and not message:
        raise ValueError(f"verdict {verdict} without a message")
    if verdict == "defect" and not any(finding.is_error for finding in findings):
        raise ValueError("verdict defect without an error finding")
    if unwitnessed:
        raise ValueError("an error finding has no witness")
    asked = set(args[args.index("--check") + 1].split(",")) if "--check" in args[:-1] else MUST_PROVE
    if verdict in ("verified", "conditional") and (unproved := asked & MUST_PROVE - proved):
        raise ValueError(f"verdict {verdict}, but `checks` has not proved {', '.join(sorted(unproved))}")
    return verdict, message, findings


def judge(expected: Json, status: int, output: bytes) -> tuple[str, str]:
    try:
        verdict, message, findings = read_report(expected["args"], status, output)
    except ValueError as error:
        return "BAD-REPORT", str(error)
    right = set(expected["verdict"])
    kinds = ",".join(sorted({finding.kind for finding in findings}))
    if verdict in right:
        # Where several verdicts are right, `finds` describes the one that has most to say.
        owes_findings = verdict in (right & {"defect"} or right - NO_ANSWER or right)
        for wanted in expected.get("finds", []) if owes_findings else []:
            if not any(finding.matches(wanted) for finding in findings):
                return "WRONG-FINDING", f"wanted {json.dumps(wanted)}, got [{kinds}]"
        for kind in expected.get("absent", []):
            if any(finding.kind == kind for finding in findings):
                return "WRONG-FINDING", f"unwanted {kind}"
        return "right", verdict
    if verdict in NO_ANSWER:
        return "refused" if verdict == "error" else verdict, message[:100]
    if "error" in right and right <= NO_ANSWER:
        return "ACCEPTED-BAD", verdict
    if verdict == "defect":
        return "FALSE-ALARM", kinds
    if verdict == "conditional" and "verified" in right:
        return "inconclusive", "only conditional"
    return "MISSED", verdict


def wait_at_most(process: subprocess.Popen[bytes], seconds: float) -> tuple[int, resource.struct_rusage]:
    """Neither the process nor its workers outlive this call."""
    def kill_group() -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    watchdog = threading.Timer(seconds, kill_group)
    watchdog.start()
    try:
        _, status, usage = os.wait4(process.pid, 0)
    finally:
        watchdog.cancel()
        kill_group()
    process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, usage


def execute(clverify: str, run: Run, timeout: int) -> Result:
    if not run.folder.is_dir():
        return Result("NO-SOURCE", "not in the corpus folder: run bench/corpus.py")
    command = [clverify, "--format", "json", "--no-cache", "--jobs", "1", "--timeout", str(timeout)]
    with tempfile.TemporaryFile() as output:
        start = time.monotonic()
        process = subprocess.Popen(command + run.expected["args"], cwd=run.folder, stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=subprocess.DEVNULL, start_new_session=True)
        status, usage = wait_at_most(process, timeout + GRACE_S)
        wall_s = time.monotonic() - start
        output.seek(0)
        report = output.read()
    if wall_s >= timeout + GRACE_S:
        outcome, detail = "HANG", "ran past --timeout"
    elif status < 0:
        outcome, detail = "CRASH", signal.strsignal(-status) or f"signal {-status}"
    else:
        outcome, detail = judge(run.expected, status, report)
    return Result(outcome, detail, usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss / 1024)


def summarise(results: list[Result]) -> str:
    counts = collections.Counter(result.outcome for result in results)
    times = sorted(result.cpu_s * 1000 for result in results)
    rest = "".join(f", {count} {outcome}" for outcome, count in counts.most_common() if outcome != "right")
    return (f"{counts['right']}/{len(results)} right{rest}; CPU median {statistics.median(times):.0f} ms, "
            f"p90 {times[int(len(times) * 0.9)]:.0f} ms; peak {max(r.rss_mb for r in results):.0f} MB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", type=Path, metavar="SUITE")
    parser.add_argument("--clverify", default=os.environ.get("CLVERIFY", "build/clverify"))
    parser.add_argument("--corpus", type=Path, default=Path(os.environ.get("CORPUS", "../corpus")))
    parser.add_argument("--right", type=float, default=100, metavar="PERCENT")
    parser.add_argument("--only", default="", metavar="TEXT", help="only runs whose name contains TEXT")
    parser.add_argument("--timeout", type=int, default=10, help="seconds for each run")
    parser.add_argument("--table", type=Path, help="write each run's result to this TSV file")
    options = parser.parse_args()

    clverify = shutil.which(options.clverify)
    runs = []
    for suite in options.suites:
        loaded = list(load(suite, options.corpus)) if suite.exists() else []
        if not loaded:
            parser.error(f"no cases in {suite}")
        runs += [run for run in loaded if options.only in run.name]
    if not clverify or not runs:
        print(f"no program at {options.clverify}" if runs else "no cases found")
        return 2

    results = []
    for run in runs:
        results.append(result := execute(os.path.abspath(clverify), run, options.timeout))
        if result.outcome != "right":
            print(f"{result.outcome:14} {run.name}  {result.detail}", flush=True)
    if options.table:
        with options.table.open("w", newline="", encoding="utf-8") as table:
            writer = csv.writer(table, delimiter="\t")
            writer.writerow(["id", *(field.name for field in dataclasses.fields(Result))])
            writer.writerows([run.name, *dataclasses.astuple(result)] for run, result in zip(runs, results))
    print(summarise(results))
    right = sum(result.outcome == "right" for result in results)
    return int(any(result.outcome in WRONG for result in results) or right * 100 < options.right * len(results))


if __name__ == "__main__":
    sys.exit(main())
