"""Makes a fuzz target's first corpus and its dictionary, from the project's own cases.

    seeds.py CLVERIFY NAME FOLDER
"""
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/cases"
API_CASE = CASES / "regressions/opencl-api"
MOST_SOURCE_BYTES = 6000

COMMANDS = [{"directory": ".", "file": "host.c",
             "command": "cc -DA=1 -D 'B(x)=x' -UA -I../my\\ headers -isystem /usr/include -include k.cl -c host.c"},
            {"directory": "/", "file": "other.c", "arguments": ["cc", "-iquote", "inc", "-DA", "other.c"]}]

# Each target's dictionary has the quoted words of the code that reads its input.
READERS = {"source": ["frontend/**/*.cpp", "models/kernel/*.cpp"],
           "witness": ["support/diagnostic.cpp"],
           "trace": ["checker/trace/*.cpp", "device/record/layer/*.cpp"],
           "configuration": ["cli/target.cpp", "cli/config.cpp", "models/opencl/device_facts.cpp"]}


def run(folder: Path, *command: str | Path) -> None:
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=120, check=False)


def source_seeds(_clverify: Path, _scratch: Path) -> Iterator[bytes]:
    for folder in (CASES, ROOT / "tests/frontend/programs", ROOT / "examples"):
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".cl", ".c", ".cc", ".cpp", ".cvl") and path.stem != "fixed":
                text = re.sub(rb"(?m)//.*|^ +", b"", path.read_bytes())
                needs_version_2 = path.suffix == ".cl" and re.search(rb"pipe|atomic_int|work_group_", text)
                if len(text) <= MOST_SOURCE_BYTES:
                    yield f"{'2' if needs_version_2 else 'a'}{path.suffix}\n".encode() + text
    # Each line is a whole file, in which `\n` stands for a line end.
    for corner in (ROOT / "tests/fuzz/source_corners.txt").read_text().splitlines():
        for name in ("a.cl", "a.c", "a.cpp", "a.cvl"):
            yield f"{name}\n{corner}".replace("\\n", "\n").encode()
    # The frontend's tests have the odd corners, each in a few words.
    for test in sorted(ROOT.glob("tests/frontend/*.cpp")):
        for name, literal in re.findall(r'\{"(\w\.c\w*)",\s+("(?:[^"\\]|\\["\\n])*")', test.read_text()):
            yield f"{name}\n{json.loads(literal)}".encode()


def witness_seeds(clverify: Path, scratch: Path) -> Iterator[bytes]:
    for number, case in enumerate(sorted(CASES.rglob("case.json"))):
        defects = [one for one in json.loads(case.read_bytes())["runs"] if one["verdict"] == ["defect"]]
        for defect in defects[:1]:
            run(case.parent, clverify, "--format=json", "--no-cache", "--timeout=2", "--witness-dir",
                scratch / str(number), *defect["args"])
    for witness in sorted(scratch.glob("*/*-1.json")):
        yield json.dumps(json.loads(witness.read_bytes()), separators=(",", ":")).encode()


def trace_seeds(clverify: Path, scratch: Path) -> Iterator[bytes]:
    for program in ("rules", "values"):
        run(API_CASE, "cc", "-w", "-DWITHOUT_BINARIES", f"{program}.c", "-o", scratch / program, "-lOpenCL")
    # Those that wait for an event that never comes would hang the driver too.
    scenarios = re.findall(r"SCENARIO\((?!gate|name)(\w+)\)", (API_CASE / "rules.c").read_text())
    for number, (program, *words) in enumerate([["values"], *(["rules", name, "fixed"] for name in scenarios)]):
        run(API_CASE, clverify, "record", "-o", scratch / f"{number}.trace", "--", scratch / program, *words)
    yield from (trace.read_bytes() for trace in sorted(scratch.glob("*.trace")))


def configuration_seeds(clverify: Path, scratch: Path) -> Iterator[bytes]:
    for example in re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/pre-commit.md").read_text()):
        yield b"toml\n" + example.encode()
        yield b"toml\n" + re.sub(r'"(blas|demo)/[^"]*\.cl"', '"k.cl"', example).replace("demo/main", "host").encode()
    run(ROOT, clverify, "examples", "--no-cache", "--timeout=10", "--write-baseline", scratch / "baseline")
    yield b"baseline\n" + (scratch / "baseline").read_bytes()
    yield b"commands\n" + json.dumps(COMMANDS, indent=1).encode()
    yield b"profile\n" + (API_CASE / "small.json").read_bytes()


SEEDS: dict[str, Callable[[Path, Path], Iterator[bytes]]] = {
    "source": source_seeds, "witness": witness_seeds, "trace": trace_seeds, "configuration": configuration_seeds}


def dictionary_of(name: str) -> str:
    code = "".join(path.read_text() for pattern in READERS[name] for path in ROOT.glob(pattern))
    words = re.findall(r'"([-+*/<>=!&|^~#.$\w]{2,40})"', code) + re.findall(r"\b(?:cl[A-Z]|CL_)\w{2,40}\b", code)
    # The mutator finds a word by the blanks round it.
    return "".join(f'" {word} "\n' for word in sorted(set(words)))


def main() -> None:
    clverify, name, folder = Path(sys.argv[1]).resolve(), sys.argv[2], Path(sys.argv[3])
    with tempfile.TemporaryDirectory() as scratch:
        kept = [path.read_bytes() for path in sorted(ROOT.glob(f"tests/fuzz/inputs/{name}/*"))]
        for number, seed in enumerate([*SEEDS[name](clverify, Path(scratch)), *kept]):
            (folder / f"corpus/seed-{number}").write_bytes(seed)
    (folder / "dictionary").write_text(dictionary_of(name))


if __name__ == "__main__":
    main()
