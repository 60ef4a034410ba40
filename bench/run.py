#!/usr/bin/env python3
"""Time clverify as a whole process, and print Markdown tables.

    run.py [--clverify BIN] [TABLE...]

The tables are `oclgrind` (hosts, beside `oclgrind --data-races`), `launch-size`, `interfaces` and `growth`.
They need the packages of the tests, and `time`.
"""
import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import Cost, measure

PROGRAMS = Path(__file__).resolve().parent / "programs"
CASES = PROGRAMS.parents[1] / "tests/cases"
VERDICTS = {0: "passes", 1: "defect", 2: "error", 3: "inconclusive"}
Row = list[str]


class Bench:
    def __init__(self, clverify: str, scratch: Path) -> None:
        self.clverify = clverify
        self.scratch = scratch

    def verify(self, folder: Path, *args: str) -> Cost:
        return measure([self.clverify, "--no-cache", "--timeout", "60", *args], folder)

    def oclgrind(self) -> Iterator[Row]:
        yield ["Program", "Verdict", "clverify ms", "MB", "Oclgrind ms", "MB", "Times faster"]
        core = CASES / "core"
        programs: list[tuple[str, Path, str, str, list[str], list[str]]] = [
            ("square-classic", core / "square-classic", "", "", ["fixed.c"], []),
            ("reduction-missing-barrier", core / "reduction-missing-barrier", "bug.cl", "reduce.cl",
             ["host.c", "clutil.c"], []),
            ("sixteen-million-work-items", core / "sixteen-million-work-items", "fixed.cl", "wave.cl", ["host.c"], []),
            *((f"{name}, 2^20 work-items", PROGRAMS, "kernels.cl", "kernels.cl", ["host.c"], [name])
              for name in ("reduce", "matmul", "scatter")),
        ]
        for name, folder, kernel, opened_as, hosts, argv in programs:
            ours = self.verify(folder, *filter(None, [kernel]), *hosts, "--", *argv)
            subprocess.run(["cc", "-O2", "-w", *hosts, "-o", self.scratch / "host", "-lOpenCL"], cwd=folder, check=True,
                           capture_output=True)
            if kernel:
                shutil.copyfile(folder / kernel, self.scratch / opened_as)
            theirs = measure(["oclgrind", "--data-races", "./host", *argv], self.scratch)
            yield [name, VERDICTS[ours.status], f"{ours.cpu_ms:.0f}", f"{ours.rss_mb:.0f}", f"{theirs.cpu_ms:.0f}",
                   f"{theirs.rss_mb:.0f}", f"{theirs.cpu_ms / ours.cpu_ms:.1f}"]

    def launch_size(self) -> Iterator[Row]:
        yield ["Kernel", "Verdicts", "2^10 work-items, ms", "2^30 work-items, ms"]
        for kernel, local, sizes, n in [("matmul", "16,16", ["32,32", "32768,32768"], 1024),
                                        ("reduce", "256", [str(2**10), str(2**30)], 2**30),
                                        ("stride", "256", [str(2**10), str(2**30)], 2**31 - 1)]:
            costs = [self.verify(PROGRAMS, "kernels.cl", "--kernel", kernel, "--global-size", size,
                                 "--local-size", local, "--arg", f"n={n}") for size in sizes]
            yield [kernel, ", ".join(VERDICTS[cost.status] for cost in costs), *(f"{c.cpu_ms:.1f}" for c in costs)]

    def write_tree(self, files: int) -> str:
        tree = self.scratch / f"tree{files}"
        tree.mkdir(exist_ok=True)
        kernels = sorted(CASES.glob("kernels/*/fixed.cl"))
        for index in range(files):
            (tree / f"{index}.cl").write_text(f"{kernels[index % len(kernels)].read_text()}// copy {index}\n")
        return str(tree)

    def interfaces(self) -> Iterator[Row]:
        yield ["Interface", "Exit status", "ms", "MB"]
        race = [str(CASES / "kernels/matmul-tile-overwritten/bug.cl"), "--global-size", "4096,4096", "--local-size",
                "16,16"]
        cached = [self.clverify, "--cl-std", "CL2.0", self.write_tree(200)]
        measure(cached, self.scratch, most_runs=1)
        self.verify(self.scratch, *race, "--witness-dir", "witnesses")
        host = CASES / "core/square-classic/fixed.c"
        subprocess.run(["cc", "-w", host, "-o", "square", "-lOpenCL"], cwd=self.scratch, check=True,
                       capture_output=True)
        measure([self.clverify, "record", "-o", "square.trace", "--", "./square"], self.scratch, most_runs=1)
        costs = {
            **{f"race in a kernel, `--format {name}`": self.verify(self.scratch, *race, "--format", name)
               for name in ("text", "json", "sarif", "html")},
            "kernel for every launch": self.verify(CASES, "kernels/matmul-tile-overwritten/fixed.cl"),
            **{f"spin locks at 65,536 groups: {name}": self.verify(
                PROGRAMS, "locks.cl", "--kernel", name, "--num-groups", "65536", "--local-size", "256")
               for name in ("mutex", "inversion")},
            "folder of 10 kernels": self.verify(self.scratch, self.write_tree(10)),
            "folder of 200 kernels, from the cache": measure(cached, self.scratch),
            "host": self.verify(self.scratch, str(host)),
            "trace of that host": self.verify(self.scratch, "square.trace"),
            "`.cvl` program": self.verify(CASES, "cvl/dining-philosophers/fixed.cvl"),
            "replay on PoCL": measure([self.clverify, "replay", str(min(self.scratch.glob("witnesses/*")))], CASES),
        }
        for name, cost in costs.items():
            yield [name, str(cost.status), f"{cost.cpu_ms:.0f}", f"{cost.rss_mb:.0f}"]

    def growth(self) -> Iterator[Row]:
        yield ["What grows", "Sizes", "Verdicts", "Usual, ms", "Ten times, ms"]
        head = "(global int *out, global const int *in, int n) {\n  int i = get_global_id(0), x = in[i];\n"
        shapes: dict[str, tuple[int, Callable[[int], str]]] = {
            "lines": (200, lambda size: f"kernel void k{head}" + "".join(
                f"  x = x * 3 + (x >> {line % 31}) + {line};\n" for line in range(size)) + "  out[i] = x;\n}\n"),
            "accesses": (20, lambda size: f"kernel void k{head}" + "".join(
                f"  if (x > {row}) out[{row} * 4096 + i] += x;\n" for row in range(size)) + "}\n"),
            "loop depth": (1, lambda size: f"kernel void k{head}" + "".join(
                f"  for (int k{depth} = 0; k{depth} < n; k{depth}++)\n" for depth in range(size)) + "out[i] += x; }\n"),
            "kernels": (10, lambda size: "".join(
                f"kernel void k{k}{head}  out[i] = x + {k};\n}}\n" for k in range(size))),
        }
        for name, (usual, source) in shapes.items():
            costs = []
            for size in (usual, 10 * usual):
                (self.scratch / "grown.cl").write_text(source(size))
                costs.append(self.verify(self.scratch, "grown.cl", "--global-size", "4096", "--local-size", "64"))
            yield growth_row(name, usual, costs)
        yield growth_row("launches", 1000, [self.verify(PROGRAMS, "repeat.c", "--", str(n)) for n in (1000, 10000)])


def growth_row(name: str, usual: int, costs: list[Cost]) -> Row:
    return [name, f"{usual}, {10 * usual}", ", ".join(VERDICTS[cost.status] for cost in costs),
            *(f"{cost.cpu_ms:.0f}" for cost in costs)]


def main() -> None:
    tables = {"oclgrind": Bench.oclgrind, "launch-size": Bench.launch_size, "interfaces": Bench.interfaces,
              "growth": Bench.growth}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", default=list(tables), metavar="TABLE")
    parser.add_argument("--clverify", type=Path, default=Path("build/clverify"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        bench = Bench(str(options.clverify.resolve()), Path(scratch))
        for name in options.tables:
            for index, row in enumerate(tables[name](bench)):
                print(f"| {' | '.join(row)} |" + ("\n" + "|---" * len(row) + "|") * (index == 0), flush=True)
            print()


if __name__ == "__main__":
    main()
