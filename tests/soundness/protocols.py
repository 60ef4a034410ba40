#!/usr/bin/env python3
"""Cross-check the prover's protocol rules against exhaustive exploration.

    protocols.py [--clverify BIN]

Each protocol comes with its near misses. On a small launch the explorer must agree with the label; on that launch and
on a large one, the prover alone must prove exactly those that are right.
"""
import argparse
import dataclasses
import json
import subprocess
import sys
import tempfile
from pathlib import Path

HEAD = """#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
#define SYNC barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#define C11(word) ((volatile global atomic_uint *)(word))
kernel void protocol(volatile global uint *w, volatile global uint *flags, volatile global uint *data,
                     global uint *out) {
  __requires(w[0] == 0 && w[1] == 0 && w[2] == 0 && flags[get_group_id(0)] == 0);
  const uint lid = get_local_id(0), group = get_group_id(0), groups = get_num_groups(0);
  local uint shared;
"""
SMALL = ["--num-groups", "3", "--local-size", "2"]


@dataclasses.dataclass
class Protocol:
    name: str
    body: str
    misses: list[tuple[str, str]]  # each replaces one text of the body, or of the options, and breaks the protocol
    options: str = "--progress device"
    groups: int = 65536  # of the large launch


PROTOCOLS = [
    Protocol("spin lock",
             "if (lid == 0) { while (atomic_xchg(w, 1) == 1) {} FENCE; data[0] += 1;  FENCE; atomic_xchg(w, 0); }",
             [("{} FENCE;", "{}"), ("  FENCE;", ""), ("data[0]", "out[0]"), ("lid == 0", "lid < 2"),
              ("== 1)", "== 2)"), ("atomic_xchg(w, 0);", "if (group != 1) atomic_xchg(w, 0);"),
              ("atomic_xchg(w, 0);", "atomic_xchg(w, 0); data[0] += 1;"), ("(w, 0);", "(w, 0); atomic_xchg(w, 0);"),
              ("(w, 0);", "(w + 1, 0);"), ("(w, 1)", "(w + group % 2, 1)"), ("(w, 1)", "(w, group % 2)"),
              ("device", "hsa"), ("device", "spec")]),
    Protocol("spin lock that tests at the end of its loop",
             "if (lid == 0) { uint busy; do { busy = atomic_xchg(w, 1); } while (busy); FENCE; data[0] += 1; FENCE;"
             " atomic_xchg(w, 0); }", [("lid == 0", "lid < 2")]),
    Protocol("test-and-test-and-set lock, taken repeatedly",
             "for (int i = 0; i < 2; i++) if (lid == 0) { do { while (*w != 0) {} } while (atomic_cmpxchg(w, 0, 1));"
             " FENCE; data[0] += 1; FENCE; atomic_xchg(w, 0); }",
             [("*w != 0", "*w == 0"), ("atomic_xchg(w, 0);", "if (i == 1) atomic_xchg(w, 0);"),
              ("while (atomic_cmpxchg(w, 0, 1));", "while (0); atomic_xchg(w, 1);")]),
    Protocol("lock released inside its retry loop",
             "for (bool pending = true; pending;) if (atomic_cmpxchg(w, 0, 1) == 0) {"
             " FENCE; data[0] += 1; FENCE; atomic_xchg(w, 0); pending = false; }",
             [("atomic_xchg(w, 0); pending = false; }", "pending = false; } atomic_xchg(w, 0);"),
              ("pending = false;", "break;"), ("== 0) {", "!= 0) {")]),
    Protocol("try lock", "if (atomic_cmpxchg(w + lid % 2, 0, 1) == 0) { FENCE; data[lid % 2] += 1; FENCE;"
             " atomic_xchg(w + lid % 2, 0); }",
             [("data[lid % 2]", "data[0]"), ("0); }", "0); } else atomic_xchg(w + lid % 2, 0);")]),
    Protocol("C11 lock",
             "if (lid == 0) { while (atomic_exchange_explicit(C11(w), 1, memory_order_acquire, memory_scope_device)) {}"
             " out[0] += 1; atomic_store_explicit(C11(w), 0, memory_order_release,  memory_scope_device); }",
             [("acquire", "relaxed"), ("release", "relaxed"), ("  memory_scope_device", " memory_scope_work_group")]),
    Protocol("lock held by a leader for its group",
             "if (lid == 0) { while (atomic_xchg(w, 1)) {} FENCE; } SYNC; data[lid] += 1;  SYNC;"
             " if (lid == 0) { FENCE; atomic_xchg(w, 0); }",
             [("} SYNC;", "}"), ("  SYNC;", ""), ("  SYNC;", " barrier(CLK_LOCAL_MEM_FENCE);")]),
    Protocol("two locks in order",
             "if (lid == 0) { uint a = group % 3, b = (group + 1) % 3; uint low = min(a, b), high = max(a, b);"
             " while (atomic_cmpxchg(w + low, 0, 1)) {} while (atomic_cmpxchg(w + high, 0, 1)) {} FENCE;"
             " data[a] -= 1; data[b] += 1; FENCE; atomic_xchg(w + high, 0); atomic_xchg(w + low, 0); }",
             [("low = min(a, b), high = max(a, b)", "low = a, high = b"), ("(group + 1) % 3", "(group * 2) % 3"),
              ("atomic_xchg(w + low, 0);", "")]),
    Protocol("ticket lock",
             "if (lid == 0) { uint mine = atomic_inc(w); while (atomic_add(w + 1, 0) != mine) {} FENCE; data[0] += 1;"
             " FENCE; atomic_inc(w + 1); }",
             [("atomic_inc(w + 1)", "atomic_add(w + 1, 2)"), ("atomic_inc(w)", "atomic_add(w, 2)"),
              ("!= mine", "> mine"), ("lid == 0", "lid < 2"), ("device", "hsa"), ("= atomic_inc(w)", "= group")]),
    Protocol("retry loop", "uint seen = *w, old; do { old = seen; seen = atomic_cmpxchg(w, old, old + 3); }"
             " while (seen != old);", [("old = seen;", "old = 0;")]),
    Protocol("last group done",
             "out[group * 64 + lid] = 1; SYNC; if (lid == 0) shared = atomic_fetch_add(C11(w), 1) == groups - 1;  SYNC;"
             " if (shared) data[lid] = out[lid] + out[(groups - 1) * 64 + lid];",
             [("1; SYNC;", "1;"), ("groups - 1;", "groups - 2;"), ("(C11(w), 1)", "(C11(w), 2)"),
              ("add(C11(w), 1)", "add_explicit(C11(w), 1, memory_order_release)"),
              ("  SYNC;", " barrier(CLK_LOCAL_MEM_FENCE);")]),
    Protocol("waiting on lower tickets",
             "if (lid == 0) shared = atomic_inc(w); SYNC; uint rank = shared; if (lid == 0) { uint sum = 1;"
             " if (rank > 0) { while (atomic_or(flags + rank - 1, 0) == 0) {} FENCE; sum += data[rank - 1]; }"
             " data[rank] = sum;  FENCE; atomic_xchg(flags + rank, 1); }",
             [("rank = shared", "rank = group"), ("flags + rank - 1", "flags + rank"), ("  FENCE;", ""),
              ("(flags + rank, 1)", "(flags + rank, 0)"), ("atomic_inc(w)", "atomic_add(w, 2)"), ("device", "hsa"),
              ("atomic_xchg(flags", "if (rank != 1) atomic_xchg(flags"),
              ("data[rank] = sum;", "data[rank] = sum; out[0] += 1;")]),
    Protocol("barrier across groups",
             "data[group * 64 + lid] = 1; SYNC; if (lid == 0) { FENCE; atomic_inc(w); while (atomic_add(w, 0) < groups)"
             " {} FENCE; }  SYNC; out[group * 64 + lid] = data[lid];",
             [("fair", "obe"), ("< groups", "<= groups"), ("< groups", "< groups - 1"), ("  SYNC;", ""),
              ("atomic_inc(w);", "if (group != 1) atomic_inc(w);")], "--progress fair"),
    Protocol("barrier across groups, passed in a loop",
             "uint goal = 0; for (int i = 0; i < 2; i++) { data[(i % 2 * groups + group) * 64 + lid] = i; SYNC;"
             " goal += groups; if (lid == 0) { FENCE; atomic_inc(w); while (atomic_add(w, 0) < goal) {} FENCE; }  SYNC;"
             " out[group * 64 + lid] = data[i % 2 * groups * 64 + lid]; }",
             [("fair", "obe"), ("goal += groups", "goal = groups"), ("< goal", "!= goal"), ("< goal", "<= goal"),
              ("{} FENCE;", "{}"), ("{ FENCE;", "{"), ("  SYNC;", " barrier(CLK_LOCAL_MEM_FENCE);"),
              ("i < 2", "i < 1 + group % 2"), ("atomic_inc(w)", "atomic_add(w, 2)"),
              ("data[i % 2 * groups * 64", "data[(i + 1) % 2 * groups * 64"),
              ("if (lid == 0)", "if (lid == 0 && (i == 1 || group > 0))")], "--progress fair", 256),
    Protocol("barrier across groups, passed twice, with the leaders' own accesses inside it",
             "SYNC; if (lid == 0) { data[group] = 1; FENCE; atomic_inc(w); while (*w < groups) {} FENCE;"
             " shared = data[0]; } SYNC; if (lid == 0) { FENCE;  atomic_inc(w); while (*w < 2 * groups) {} FENCE; }"
             " SYNC; if (lid == 1) data[group] = shared + 1;",
             [("data[group] = 1; FENCE;", "FENCE; data[group] = 1;"), ("2 * groups", "2 * groups - 1"),
              ("FENCE; shared = data[0];", "shared = data[0]; FENCE;"), ("while (*w < groups) {}", "")],
             "--progress fair", 256),
]


def verdict(clverify: str, path: Path, options: list[str]) -> str:
    command = [clverify, "--format", "json", "--no-cache", "--no-infer", "--cl-std", "CL2.0", "--timeout", "30",
               "--check", "data-race,barrier-divergence,deadlock", str(path), *options]
    return str(json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["verdict"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clverify", default="build/clverify")
    parser.add_argument("--only", default="", metavar="TEXT")
    arguments = parser.parse_args()
    passed = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "protocol.cl")
        for protocol in (protocol for protocol in PROTOCOLS if arguments.only in protocol.name):
            for old, new in [("", ""), *protocol.misses]:
                in_options = old in protocol.options
                assert in_options or protocol.body.count(old) == 1, (protocol.name, old)
                path.write_text(HEAD + (protocol.body if in_options else protocol.body.replace(old, new)) + "\n}\n")
                options = protocol.options.replace(old, new).split()
                large = ["--num-groups", str(protocol.groups), "--local-size", "64"]
                for engine, launch in (("explorer", SMALL), ("prover", SMALL), ("prover", large)):
                    answer = verdict(arguments.clverify, path, [*options, *launch, "--engine", engine])
                    allowed = ["verified"] if not old else ["defect"] + ["inconclusive"] * (engine == "prover")
                    passed, failed = passed + (answer in allowed), failed + (answer not in allowed)
                    if answer not in allowed:
                        print(f"{protocol.name} [{old} -> {new}]: {engine} at {launch[1]} groups: {answer}", flush=True)
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
