"""`clverify show`: a launch becomes a .cvl program with the same verdict, and edits of that program count."""
import unittest

from harness import CLVERIFY, FIXED, LAUNCH, ROOT, Case
from round_trip import RoundTrip, generated_runs, runs_of

HEAD = """\
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define RLX memory_order_relaxed
#define ACQ memory_order_acquire
#define REL memory_order_release
#define BOTH (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
typedef struct { char tag; float3 at; union { int n; short s; } u; int list[4]; } Item;
constant int step[] = {0, 2, 4, 6, 8, 10, 12, 14};
constant int* constant steps[] = {step, step + 1};
global atomic_int flag = ATOMIC_VAR_INIT(0);
kernel void k(global int* a, volatile global int* v, global half* h, global Item* items, Item item, int2 n,
              read_write image2d_t image) {
  local int t[8];
  int i = get_global_id(0), l = get_local_id(0), g = get_group_id(0);
"""
# Two groups, of 4 and 3.
UNEVEN = ("--global-size", "7", "--local-size", "4", "--cl-std", "CL2.0")
HAND_OVER = ("if (i == 0) {{ {0}[0] = 1; {1}; }} "
             "else if (i == 4 && {2}) {{ {3}; {0}[0] = 2; }}")
STORE = "atomic_store_explicit(&flag, 1, {})"
LOAD = "atomic_load_explicit(&flag, {})"
FENCE = "atomic_work_item_fence(BOTH, {}, memory_scope_device)"

# A body with `@` in it, what makes it right, and what makes it wrong.
PAIRS = {
    "order": (HAND_OVER.format("a", STORE.format("@"), LOAD.format("ACQ"), ""), "REL", "RLX"),
    "scope": (HAND_OVER.format("a", STORE.format("REL, memory_scope_@"), LOAD.format("ACQ"), ""),
              "device", "work_group"),
    "fence": (HAND_OVER.format("a", FENCE.format("REL") + ";" + STORE.format("RLX"), LOAD.format("RLX"), "@"),
              FENCE.format("ACQ"), ""),
    "mem_fence": (HAND_OVER.format("@", "mem_fence(BOTH);" + STORE.format("RLX"), LOAD.format("RLX"),
                                   "mem_fence(BOTH)"), "v", "a"),
    "failure order": ("int e = 0; " + HAND_OVER.format(
        "a", STORE.format("REL"), "!atomic_compare_exchange_strong_explicit(&flag, &e, 0, ACQ, @)", ""), "ACQ", "RLX"),
    "flags": ("t[l] = i; barrier(CLK_@_MEM_FENCE); a[i] = t[0];", "LOCAL", "GLOBAL"),
    "copy": ("event_t e = async_work_group_copy(t, a + 8, 8, 0); @ a[i] = t[l]; wait_group_events(1, &e);",
             "wait_group_events(1, &e);", ""),
    "stride": ("t[l] = t[l + 4] = i; barrier(BOTH); "
               "event_t e = async_work_group_strided_copy(a + 8 * g, t, 4, @, 0); wait_group_events(1, &e);", "2", "0"),
    "no wait": ("event_t e = async_work_group_copy(t, a, 8, 0); if (@) wait_group_events(1, &e);", "g < 2", "g"),
    "mul24": ("a[mul24(i, @)] = i;", "3", "0"),
    "leaving": ("for (int r = 0; r < 4; r++) if (r == @) { barrier(BOTH); break; }", "g", "l"),
    "scan": ("a[4 * g + work_group_scan_exclusive_add(@)] = i;", "1", "l & 1"),
    "shuffle": ("a[4 * g + l - get_sub_group_local_id() + sub_group_shuffle(get_sub_group_local_id(), @)] = i;",
                "get_sub_group_local_id()", "0"),
    "half": ("h[(int)((half)i * (half)@)] = i;", "1.5f", "0.5f"),
    "rounding": ("a[convert_int_@(i * 1.5f) / 2 + i * 8 * (i > 1)] = i;", "rtp", "rtn"),
    "image": ("write_imagef(image, (int2)(@, 1), (float4)i);", "i", "l"),
    "uneven": ("a[g * @ + l] = i;", "get_enqueued_local_size(0)", "get_local_size(0)"),
    "struct": ("item.list[1] += i; items[@].list[item.u.n & 3] = item.list[1]; items[i].at = item.at;", "i", "l"),
    "table": ("a[steps[g][l] + @] = i;", "g", "0"),
    "narrow": ("a[(uchar)(i << @)] = i;", "5", "6"),
    "bits": ("a[@(1 << i)] = mul_hi(i, n.x) / (n.y | 1);", "clz", "popcount"),
    "requires": ("__requires(a[8 + i] == @); v[a[8 + i]] = i;", "i", "l"),
    "branches on data": ("int x = a[i]; for (int r = 0; r < 9; r++) { if (x & 1) x = 3 * x + 1; else if (x > 4) break; "
                         "x /= 2; } a[i] = x; if (x == 6) v[@] = i;", "i", "l"),
    "swap": ("int p = i, q = 7; for (int r = 0; r < @; r++) { int s = p; p = q; q = s; } a[p] = i;", "2", "3"),
    "goto": ("int r = 0; if (@) goto in; top: r++; in: if (r < 2) { r++; goto top; } a[i * (~r & 1)] = i;", "i < 9",
             "i < 9 && ++r"),
    "iterations": ("for (int r = 0; r < 4; r++) if (r == @) barrier(BOTH);", "g", "l"),
}


class ShownLaunches(Case):
    def outcomes(self, runs):
        trip = RoundTrip(CLVERIFY, self.folder, 60)
        for name, folder, args in runs:
            for word, details in trip.outcomes(folder, args):
                yield name, word, details

    def test_each_construct_keeps_both_verdicts(self):
        for name, (body, right, wrong) in PAIRS.items():
            for text, expected in ((right, "same (verified)"), (wrong, "same (defect)")):
                with self.subTest(name, text=text):
                    self.write("k.cl", HEAD + body.replace("@", text) + "\n}\n")
                    [(_, word, details)] = self.outcomes([(name, self.folder, ["k.cl", *UNEVEN])])
                    self.assertEqual(word, expected, details)

    def test_cases_and_generated_kernels(self):
        small = [run for run in runs_of(ROOT / "tests/cases/kernels", ROOT) if run[0].startswith(("b", "async"))]
        for runs in (small, generated_runs(20, self.folder)):
            for name, word, details in self.outcomes(runs):
                self.assertIn(word, ("same (verified)", "same (defect)"), f"{name}: {details}")

    def shown(self, *options):
        self.write("k.cl", FIXED)
        return self.shell(CLVERIFY, "show", "k.cl", *LAUNCH, *options)

    def test_the_verdict_follows_edits(self):
        text = self.shown("--buffer", "data=64")
        barrier = "$barrier_among($WORK_GROUP, $LOCAL);"
        start, wait = "  $launch(", "  $waitall(work_items, WORK_ITEMS);"
        for old, new, verdict, said in [
            (barrier, barrier, "verified", "1 program proved"),
            (barrier, "", "defect", f"put `{barrier}` between"),
            (barrier, "if (lid) " + barrier, "defect", "barrier-divergence"),
            ("$local int", "int", "defect", "data-race"),
            ("data[64]", "data[63]", "defect", "out-of-bounds"),
            (wait, wait + "$assert(data[0] == data[0]); data[1] = 0;", "verified", "1 program proved"),
            (wait, wait + "$assert(data[0] != 5);", "defect", "assertion"),
            (wait, "data[0] = 1;" + wait, "inconclusive", "`main` uses `data` while work-items may"),
            (wait, "", "verified", "1 program proved"),
            (wait, "$wait(work_items[0]); data[63] = 0;", "inconclusive", "`main` uses `data` while work-items may"),
            ("item < WORK_ITEMS", "item < 9", "inconclusive", "only 9 are spawned"),
            ("reverse(data)", "reverse(data + item)", "inconclusive", "the same arguments"),
            (start, "  //", "inconclusive", "only a work-item has ids"),
            (barrier, "$atomic { lid++; }", "inconclusive", "a work-item cannot do this"),
            ("$WORK_GROUP", "$DEVICE", "error", "takes one of $WORK_GROUP"),
            (".local_size = {64}", ".local_size = {0}", "error", "a size of 0"),
        ]:
            with self.subTest(new):
                self.assertIn(old, text)
                self.write("k.cvl", text.replace(old, new))
                self.assertIn(said, self.text(verdict, "k.cvl"))

    def test_work_items_that_nobody_waits_for_are_checked_too(self):
        text = self.shown().replace("$barrier_among($WORK_GROUP, $LOCAL);", "")
        self.write("k.cvl", text.replace("$waitall(work_items, WORK_ITEMS);", ""))
        self.report("defect", "k.cvl")

    def test_pointers_in_memory_do_not_reach_the_handles(self):
        self.write("k.cl", "global int x; global int* global p = &x;\nkernel void k(void) { *p = get_global_id(0); }")
        for size, expected in (("1", "same (verified)"), ("2", "same (defect)")):
            args = ["k.cl", "--global-size", size, "--local-size", "1", "--cl-std", "CL2.0"]
            self.assertEqual([word for _, word, _ in self.outcomes([("", self.folder, args)])], [expected])

    def test_a_pipe_moves_its_packets(self):
        self.write("k.cl", "kernel void k(read_only pipe int p, global int* a) { read_pipe(p, a + get_global_id(0)); }")
        args = ["k.cl", *LAUNCH, "--cl-std", "CL2.0"]
        self.assertEqual([word for _, word, _ in self.outcomes([("", self.folder, args)])], ["same (verified)"])
        self.write("k.cvl", self.shell(CLVERIFY, "show", *args).replace("get_global_id(0)", "0"))
        self.assertIn("may race", self.text("inconclusive", "k.cvl"))

    def test_main_sets_inputs_and_reads_results(self):
        text = self.shown("--buffer", "data=64").replace("  $launch(", "  data[63] = 5;\n  $launch(")
        for value, verdict in (("5", "verified"), ("6", "defect")):
            self.write("k.cvl", text.replace("  return 0;", f"  $assert(data[0] == {value});"))
            self.report(verdict, "k.cvl")

    def test_a_race_has_its_trace_but_no_replay(self):
        self.write("k.cvl", self.shown().replace("$barrier_among($WORK_GROUP, $LOCAL);", ""))
        text = self.text("defect", "k.cvl", "--trace", "--witness-dir", "out")
        self.assertIn("One launch, two results", text)
        self.assertNotIn("clverify replay", text)

    def test_a_suppressed_error_hides_no_other(self):
        self.write("k.cvl", "$input int n;\nint x, y;\nvoid f(int i) {\n"
                            "  if (n != 7) x = i;  // clverify: allow(data-race)\n\n  else y = i;\n}\n"
                            "int main(void) { $spawn f(0); $spawn f(1); }\n")
        self.assertIn("stopped at the first error", self.text("inconclusive", "k.cvl", "--check", "data-race"))

    def test_what_cannot_be_shown_is_refused(self):
        self.write("k.cl", FIXED)
        self.assertIn("at most 16777216 work-items",
                      self.shell(CLVERIFY, "show", "k.cl", "--global-size=16777280", "--local-size=64", status=2))
        self.write("k.cl", "void f(void);\nkernel void k(void) { f(); }")
        self.assertIn("k.cl:2:", self.shell(CLVERIFY, "show", "k.cl", *LAUNCH, status=2))


if __name__ == "__main__":
    unittest.main()
