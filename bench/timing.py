"""Measures whole processes: their CPU time with their children's, and their peak memory."""
import dataclasses
import os
import statistics
import subprocess
from pathlib import Path


@dataclasses.dataclass
class Cost:
    cpu_ms: float
    rss_mb: float
    status: int


def run_once(command: list[str], folder: Path) -> Cost:
    # GNU time reports the peak, since a child of this interpreter would inherit the interpreter's own.
    process = subprocess.Popen(["/usr/bin/time", "--quiet", "--format", "\n%M", *command], cwd=folder,
                               stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert process.stderr is not None
    kilobytes = int(process.stderr.read().split()[-1])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost((usage.ru_utime + usage.ru_stime) * 1000, kilobytes / 1024, process.returncode)


def measure(command: list[str], folder: Path, budget_ms: float = 1000, most_runs: int = 21) -> Cost:
    """The median of as many runs as fit the budget, and at least one."""
    costs = [run_once(command, folder)]
    while len(costs) < most_runs and sum(cost.cpu_ms for cost in costs) < budget_ms:
        costs.append(run_once(command, folder))
    return Cost(statistics.median(cost.cpu_ms for cost in costs), max(cost.rss_mb for cost in costs), costs[0].status)
