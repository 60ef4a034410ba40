#!/usr/bin/env python3
"""Replay the findings of acceptance cases on one OpenCL device, with controls.

    sweep.py [--clverify BIN] [--device NAME] [--expect FILE] [--table FILE] SUITE...

Each run that expects a race, a divergence, a stray access or a deadlock is verified, and the witness of that finding
is replayed. Where the case has a `fixed.cl` that is proved for the same arguments, the same witness is also replayed
with that source in place of `bug.cl`. Such a control must be `not-observed`.

With --expect, a finding must be `reproduced` unless that file lists its run, with a reason that the answer must
contain. Exits 0 if all is as it must be.
"""
import argparse
import collections
import concurrent.futures
import csv
import dataclasses
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
KINDS = ("data-race", "barrier-divergence", "out-of-bounds", "deadlock")
VERIFY_TIMEOUT_S = "20"


@dataclasses.dataclass
class Trial:
    run: str
    kind: str
    is_control: bool
    witness: Path
    outcome: str = ""
    changed: bool = False
    message: str = ""
    wall_s: float = 0.0
    cpu_s: float = 0.0


def has_proved_twin(case: Json, args: list[str]) -> bool:
    twin = ["fixed.cl" if word == "bug.cl" else word for word in args]
    return twin != args and any(run["args"] == twin and "defect" not in run["verdict"] for run in case["runs"])


def write_control(witness: Path, twin: Path) -> Path:
    content = json.loads(witness.read_bytes())
    unit = content["witness"]["launch"]["program"]["units"][0]
    unit.pop("text", None)
    unit["hex"] = twin.read_bytes().hex()
    control = witness.with_suffix(".control.json")
    control.write_text(json.dumps(content))
    return control


def trials_of(clverify: str, folder: Path, first_run_only: bool, store: Path) -> Iterator[Trial]:
    case = json.loads((folder / "case.json").read_bytes())
    for index, run in enumerate(case["runs"]):
        kinds = [wanted["kind"] for wanted in run.get("finds", []) if wanted["kind"] in KINDS]
        if run["verdict"] != ["defect"] or not kinds:
            continue
        name = f"{folder.parent.name}/{folder.name}#{index}"
        witnesses = store / name.replace("/", "-").replace("#", "-")
        options = ["--format", "json", "--no-cache", "--timeout", VERIFY_TIMEOUT_S, "--witness-dir", str(witnesses)]
        report = subprocess.run([clverify, *options, *run["args"]], cwd=folder, stdout=subprocess.PIPE, check=False)
        found = [finding for finding in json.loads(report.stdout)["findings"] if finding["kind"] == kinds[0]]
        if not found:
            yield Trial(name, kinds[0], False, witnesses, "no-witness")
            continue
        witness = Path(found[0]["witness"]["file"])
        yield Trial(name, kinds[0], False, witness)
        if has_proved_twin(case, run["args"]):
            yield Trial(name, kinds[0], True, write_control(witness, folder / "fixed.cl"))
        if first_run_only:
            return


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def replay(clverify: str, device: str | None, trial: Trial) -> Trial:
    if trial.outcome:
        return trial
    command = [clverify, "replay", str(trial.witness), "--format", "json", *(["--device", device] if device else [])]
    start, cpu_before = time.monotonic(), children_cpu_s()
    answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    return dataclasses.replace(trial, outcome=answer.get("outcome", "error"),
                               changed=answer.get("result_changed", False),
                               message="; ".join([answer["message"], *answer.get("evidence", [])]),
                               wall_s=round(time.monotonic() - start, 2), cpu_s=round(children_cpu_s() - cpu_before, 2))


def is_as_due(trial: Trial, exceptions: dict[str, str] | None) -> bool:
    if trial.is_control:
        return trial.outcome == "not-observed"
    if exceptions is None:
        return trial.outcome in ("reproduced", "not-observed")
    reason = exceptions.get(trial.run, exceptions.get(trial.run.partition("#")[0]))
    if reason is None:
        return trial.outcome == "reproduced"
    return trial.outcome == "not-observed" and reason in trial.message


def summarise(trials: list[Trial]) -> Iterator[str]:
    for is_control in (False, True):
        for kind in KINDS:
            chosen = [trial for trial in trials if (trial.kind, trial.is_control) == (kind, is_control)]
            counts = collections.Counter(trial.outcome for trial in chosen)
            if chosen:
                yield (f"{'controls' if is_control else 'findings'} {kind}: {len(chosen)}; "
                       + ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
                       + f"; {sum(trial.changed for trial in chosen)} results changed"
                       + f"; slowest {max(trial.wall_s for trial in chosen)} s")


def gather(options: argparse.Namespace, store: Path) -> list[Trial]:
    """Verifies the suites. Without any, takes the witnesses that an earlier sweep left in the store."""
    index = store / "trials.json"
    if not options.suites:
        return [Trial(run, kind, is_control, store / witness, outcome)
                for run, kind, is_control, witness, outcome in json.loads(index.read_bytes())]
    folders = [path.parent for suite in options.suites for path in sorted(suite.rglob("case.json"))]
    trials = [trial for folder in folders if options.only in folder.name
              for trial in trials_of(options.clverify, folder, options.first_run_only, store)]
    store.mkdir(parents=True, exist_ok=True)
    index.write_text(json.dumps([[trial.run, trial.kind, trial.is_control, str(trial.witness.relative_to(store)),
                                  trial.outcome] for trial in trials]))
    return trials


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", type=Path, metavar="SUITE")
    parser.add_argument("--clverify", type=lambda path: str(Path(path).resolve()), default="build/clverify")
    parser.add_argument("--device")
    parser.add_argument("--expect", type=Path, help="a TSV file of the runs that are `not-observed`, and why")
    parser.add_argument("--only", default="", metavar="TEXT", help="only cases whose name contains TEXT")
    parser.add_argument("--first-run-only", action="store_true", help="one finding for each case")
    parser.add_argument("--witnesses", type=Path, help="keep the witnesses here; without a suite, replay those")
    parser.add_argument("--jobs", type=int, default=1, help="replays at once; with more than one, CPU times mix")
    parser.add_argument("--table", type=Path, help="write each result to this TSV file")
    options = parser.parse_args()
    if not options.suites and not options.witnesses:
        parser.error("give a suite, or --witnesses")

    with tempfile.TemporaryDirectory() as scratch, concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        trials = gather(options, (options.witnesses or Path(scratch)).resolve())
        trials = list(pool.map(lambda trial: replay(options.clverify, options.device, trial),
                               [trial for trial in trials if options.only in trial.run]))
    # A twin with another signature is no control.
    trials = [trial for trial in trials if not (trial.is_control and "do not fit its kernel" in trial.message)]
    lines = options.expect.read_text().splitlines() if options.expect else None
    exceptions = None if lines is None else dict(line.split("\t") for line in lines if not line.startswith("#"))
    undue = [trial for trial in trials if not is_as_due(trial, exceptions)]
    for trial in undue:
        print(f"UNEXPECTED {trial.run}{' (control)' if trial.is_control else ''}: {trial.outcome}: {trial.message}")
    print("\n".join(summarise(trials)))
    if options.table:
        with options.table.open("w", newline="") as file:
            csv.writer(file, delimiter="\t").writerows(
                [trial.run, trial.kind, "control" if trial.is_control else "finding", trial.outcome, trial.changed,
                 trial.wall_s, trial.cpu_s, trial.message] for trial in trials)
    return 1 if undue or not trials else 0


if __name__ == "__main__":
    sys.exit(main())
