#!/usr/bin/env python3
"""Mutate the race-free benchmark kernels, and see that no mutant in which Oclgrind finds a race is verified.

    mutants.py [--clverify BIN] [--corpus DIR] [--each N] [--only REGEX]

A mutant drops a barrier, weakens its flags, or shifts an index or a guard. Oclgrind runs its first and last group,
with arguments that meet its requirements. Where those fix a size too large for Oclgrind, both tools get a smaller one.
"""
import argparse
import collections
import json
import math
import random
import re
import signal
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
LARGE_SIZE = re.compile(r"__requires\(\s*(\w+)\s*==\s*\d{4,}\s*\)")
INTEGER_PARAMETER = re.compile(r"\b(?:u?int|u?long|unsigned|size_t)\s+(\w+)(?=\s*[,)])")
LIKELY_ARGUMENTS = (48, 9, 6, 5, 4, 3, 2, 1, 0, -1, -2, -3)  # large enough to fill a tile, if they may be


def mutants_of(source: str, count: int, chance: random.Random) -> list[str]:
    code = IGNORED.sub(lambda match: " " * len(match[0]), source)
    by_kind = [[source[:site.start()] + text + source[site.end():] for site in re.finditer(pattern, code)]
               for pattern, text in MUTATIONS]
    possible = [mutants for mutants in by_kind if mutants]
    return [chance.choice(mutants) for mutants in chance.sample(possible, min(count, len(possible)))]


def verdict(clverify: Path, args: list[str], folder: Path) -> str:
    command = [str(clverify.resolve()), "--format", "json", "--no-cache", "--timeout", "20", *args]
    return str(json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)["verdict"])


def choose_arguments(clverify: Path, source: str, args: list[str], folder: Path, fixes_all: bool) -> list[str]:
    """Fixes each integer, or each that a requirement names, in turn. clverify rejects values that contradict them."""
    code = re.sub(r"/\*.*?\*/|//[^\n]*", "", source, flags=re.DOTALL)
    stated = " ".join(re.findall(r"__requires(.*)", code))
    chosen: list[str] = []
    for name in dict.fromkeys(INTEGER_PARAMETER.findall(code)):
        if not fixes_all and name not in re.findall(r"\w+", stated):
            continue
        equal = [math.prod(map(int, text.split("*"))) for text in re.findall(rf"\b{name}\s*==\s*([\d*]*\d)", stated)]
        for value in (*equal, *LIKELY_ARGUMENTS):
            attempt = [*chosen, "--arg", f"{name}={value}"]
            if verdict(clverify, [*args[:args.index("--check")], "--check", "assertion", *attempt], folder) != "error":
                chosen = attempt
                break
    return chosen


def oclgrind_result(args: list[str], folder: Path) -> str:
    command = ["prlimit", "--cpu=5", "--core=0", "oclgrind", "--data-races", "--quick", "--num-threads", "1",
               "--max-wgsize", "65536", "--local-mem-size", "1048576", "--constant-mem-size", "100000000",
               "/usr/bin/python3", "-B", str(HERE / "run_kernel.py"), *args]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == -signal.SIGKILL:
        return "too slow"
    if done.returncode != 0:
        return "fails: " + done.stderr[-200:].strip().rpartition("\n")[2]
    if "UNMET" in done.stdout:
        return "a requirement is not met"
    if "data race" in done.stderr:
        return "RACE"
    return "an access strays" if "Invalid " in done.stderr else "no race"


def cross_check(clverify: Path, mutant: str, path: Path, args: list[str], folder: Path) -> str:
    """What Oclgrind says of the first form of a verified mutant that is verified too, and that it can run."""
    smaller = LARGE_SIZE.sub(r"__requires(\1 > 0)", mutant)
    results = []
    for source, fixes_all in dict.fromkeys([(smaller, False), (smaller, True), (mutant, False)]):
        path.write_text(source, encoding="latin-1")
        fixed = [*args, *choose_arguments(clverify, source, args, folder, fixes_all)]
        if verdict(clverify, fixed, folder) != "verified":
            continue
        results.append(oclgrind_result(fixed, folder))
        if results[-1] in ("RACE", "no race"):
            return results[-1] + (" at a smaller size" if source != mutant else "")
    return results[0] if results else "no arguments were found"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clverify", type=Path, default=Path("build/clverify"))
    parser.add_argument("--corpus", type=Path, default=Path("../corpus"))
    parser.add_argument("--each", type=int, default=2, help="mutants of each kernel")
    parser.add_argument("--only", default="", metavar="REGEX", help="only kernels whose name matches")
    options = parser.parse_args()

    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "mutant.cl")
        for case in map(json.loads, (HERE / "corpus/benchmarks.jsonl").read_text().splitlines()):
            (run,), folder = case["runs"], options.corpus / case["repo"] / case["dir"]
            if run["verdict"] != ["verified"] or not re.search(options.only, case["id"]):
                continue
            source = (folder / run["args"][0]).read_text(encoding="latin-1")
            for index, mutant in enumerate(mutants_of(source, options.each, random.Random(case["id"]))):
                path.write_text(mutant, encoding="latin-1")
                args = [str(path), "-I", ".", *run["args"][1:]]
                result = verdict(options.clverify, args, folder)
                if result == "verified":
                    result += "; Oclgrind: " + cross_check(options.clverify, mutant, path, args, folder)
                if "Oclgrind" in result and "no race" not in result:
                    print(f"{case['id']}, mutant {index}: {result}", flush=True)
                counts[result] += 1
    for what, count in sorted(counts.items()):
        print(f"{count:5} {what}")
    return int(any("RACE" in what for what in counts))


if __name__ == "__main__":
    sys.exit(main())
