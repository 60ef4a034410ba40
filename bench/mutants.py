#!/usr/bin/env python3
"""Mutate the race-free benchmark kernels, and see that no mutant in which Oclgrind finds a race is verified.

    mutants.py [--clverify BIN] [--corpus DIR] [--each N]

A mutant drops a barrier, weakens its flags, or shifts an index or a guard. Oclgrind runs its first and last group.
"""
import argparse
import collections
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
MUTATIONS = [
    (r"\bbarrier\s*\([^()]*\)", "(void)0"),
    (r"\bbarrier\s*\([^()]*LOCAL[^()]*\)", "barrier(CLK_GLOBAL_MEM_FENCE)"),
    (r"\](?=\s*[-+*/]?=[^=])", " + (get_local_id(0) & 1)]"),
    (r"(?<=\w)\](?=\s*[-+*/;])", " + 1]"),
    (r"(?<=[\w)] )<(?= [\w(])", "<="),
    (r"(?<=[\w)] )==(?= 0\s*\))", "<= 1 +"),
]
IGNORED = re.compile(r"/\*.*?\*/|//[^\n]*|^[^\n]*(__requires|invariant)[^\n]*", re.DOTALL | re.MULTILINE)


def mutants_of(source: str, count: int, chance: random.Random) -> list[str]:
    code = IGNORED.sub(lambda match: " " * len(match[0]), source)
    by_kind = [[source[:site.start()] + text + source[site.end():] for site in re.finditer(pattern, code)]
               for pattern, text in MUTATIONS]
    possible = [mutants for mutants in by_kind if mutants]
    return [chance.choice(mutants) for mutants in chance.sample(possible, min(count, len(possible)))]


def oclgrind_result(args: list[str], folder: Path) -> str:
    command = ["oclgrind", "--data-races", "--quick", "--max-wgsize", "65536", "--local-mem-size", "1048576",
               "--constant-mem-size", "100000000", "/usr/bin/python3", str(HERE / "run_kernel.py"), *args]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=10, check=False)
    except subprocess.TimeoutExpired:
        return "too slow"
    if done.returncode != 0 or "UNMET" in done.stdout or "Invalid " in done.stderr:
        return "cannot run it as required"
    return "RACE" if "data race" in done.stderr else "no race"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clverify", type=Path, default=Path("build/clverify"))
    parser.add_argument("--corpus", type=Path, default=Path("../corpus"))
    parser.add_argument("--each", type=int, default=2, help="mutants of each kernel")
    options = parser.parse_args()

    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "mutant.cl")
        for case in map(json.loads, (HERE / "corpus/benchmarks.jsonl").read_text().splitlines()):
            (run,), folder = case["runs"], options.corpus / case["repo"] / case["dir"]
            if run["verdict"] != ["verified"]:
                continue
            source = (folder / run["args"][0]).read_text(encoding="latin-1")
            for index, mutant in enumerate(mutants_of(source, options.each, random.Random(case["id"]))):
                path.write_text(mutant, encoding="latin-1")
                args = [str(path), "-I", ".", *run["args"][1:]]
                command = [options.clverify.resolve(), "--format", "json", "--no-cache", "--timeout", "5", *args]
                result = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)["verdict"]
                if result == "verified":
                    result += "; Oclgrind: " + oclgrind_result(args, folder)
                if "RACE" in result:
                    print(f"{case['id']}, mutant {index}: {result}", flush=True)
                counts[result] += 1
    for what, count in sorted(counts.items()):
        print(f"{count:5} {what}")
    return int(any("RACE" in what for what in counts))


if __name__ == "__main__":
    sys.exit(main())
