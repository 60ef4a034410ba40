"""Replay on a CPU driver: its evidence, its controls, its safety, and life without a driver."""
import json
import unittest

from harness import CLVERIFY, FIXED, LAUNCH, RACY, Case

ON_CPU = ("--device", "Portable Computing Language")
TWO_GROUPS = ("--global-size", "2", "--local-size", "1")


class Replaying(Case):
    def witness(self, source, kind, *words):
        """The path of the first witness of that kind. The source is gone afterwards."""
        file = self.write("k.cl", source)
        findings = self.report("defect", "k.cl", "--witness-dir", "out", *words)["findings"]
        file.unlink()
        return self.folder / next(finding["witness"]["file"] for finding in findings if finding["kind"] == kind)

    def with_source(self, witness, source):
        content = json.loads(witness.read_text())
        content["witness"]["launch"]["program"]["units"][0]["text"] = source
        return self.write("twin.json", json.dumps(content))

    def replay(self, outcome, witness, *words):
        answer = json.loads(self.shell(CLVERIFY, "replay", witness, "--format", "json", *ON_CPU, *words))
        self.assertEqual(answer["outcome"], outcome, answer)
        answer["text"] = "\n".join([answer["message"], *answer["evidence"]])
        return answer


class Evidence(Replaying):
    def test_race_and_its_twin_with_a_barrier(self):
        witness = self.witness(RACY, "data-race", *LAUNCH)
        self.assertTrue(self.replay("reproduced", witness)["result_changed"])
        self.assertIn("barrier interval 1", self.replay("not-observed", self.with_source(witness, FIXED))["text"])
        wrong_flag = FIXED.replace("LOCAL", "GLOBAL")
        answer = self.replay("reproduced", self.with_source(witness, wrong_flag))
        self.assertEqual((answer["message"], answer["result_changed"]), ("both accesses happened, unordered", False))

    def test_a_lock_leaves_no_evidence_though_its_order_changes_the_result(self):
        racy = "kernel void k(volatile global int* p, global int* lock) { /*(*/ *p = *p * 2 + get_group_id(0); /*)*/ }"
        locked = (racy.replace("/*(*/", "while (atomic_xchg(lock, 1)); mem_fence(CLK_GLOBAL_MEM_FENCE);")
                  .replace("/*)*/", "mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(lock, 0);"))
        witness = self.witness(racy, "data-race", *TWO_GROUPS)
        self.assertTrue(self.replay("reproduced", witness)["result_changed"])
        self.assertIn("atomics kept one after", self.replay("not-observed", self.with_source(witness, locked))["text"])

    def test_a_race_that_needs_the_later_group_to_win_an_atomic(self):
        source = """kernel void k(global int* p, global int* tickets) {
          __requires(*tickets == 0);
          if (atomic_inc(tickets) != get_group_id(0)) *p = get_group_id(0);
        }"""
        self.assertTrue(self.replay("reproduced", self.witness(source, "data-race", *TWO_GROUPS))["result_changed"])

    def test_divergence_in_one_iteration(self):
        source = """kernel void k() {
          for (int i = 0; i < 2; i++) if (i == get_local_id(0) / 48) barrier(CLK_LOCAL_MEM_FENCE);
        }"""
        text = self.replay("reproduced", self.witness(source, "barrier-divergence", *LAUNCH))["text"]
        self.assertRegex(text, "work-items 0 to 47 came to .*\nwork-items 48 to 63 came to .* in another iteration")

    def test_barrier_across_groups_is_scaled_past_the_occupancy(self):
        source = """kernel void k(global int* arrived) {
          __requires(*arrived == 0);
          atomic_inc(arrived);
          while (atomic_or(arrived, 0) < get_num_groups(0));
        }"""
        text = self.replay("reproduced", self.witness(source, "deadlock", *TWO_GROUPS))["text"]
        self.assertRegex(text, r"ran out of fuel in the loop around `atomic_or\(arrived, 0\)` at line 4")
        self.assertRegex(text, r"and [1-9]\d* had not started")

    def test_logged_values(self):
        source = "kernel void k(global int* p) { int i = get_global_id(0); %s }"
        for kind, body, evidence in (("out-of-bounds", "p[i == 9 ? -70000000 : i] = 1;", "`p[-70000000]`, which"),
                                     ("division-by-zero", "p[i] = INT_MIN / (i - 9);", "had the divisor 0"),
                                     ("assertion", "__assert(i != 9);", "found the condition false")):
            with self.subTest(kind):
                text = self.replay("reproduced", self.witness(source % body, kind, *LAUNCH, "--buffer", "p=64"))["text"]
                self.assertIn("work-item 9 of group 0", text)
                self.assertIn(evidence, text)

    def test_the_device_computes_what_the_kernel_says(self):
        source = """constant short table[] = {3, -4, 5};
        typedef struct { char tag; float2 at; } Point;
        kernel void k(int n) {
          int i = get_local_id(0), a[4] = {1, 2, 3, 4};
          Point p = {-1, (float2)(i, 0.1f)}, q[2];
          q[i & 1] = p;
          local long wide;
          if (i == 0) wide = 0;
          barrier(CLK_LOCAL_MEM_FENCE);
          atom_add(&wide, 1L << 40);
          barrier(CLK_LOCAL_MEM_FENCE);
          int e, rest = 64 % (i + 1), x = 1, y = 2;
          for (int r = 0; r < i; r++) { int t = x; x = y; y = t; }
          int sum = work_group_scan_exclusive_add(i), least = sub_group_reduce_min(-i);
          int next = sub_group_shuffle_xor(i, 1);
          bool holds = sum == i * (i - 1) / 2 && least == -(i | 15) && next == (i ^ 1) && wide == 1L << 46
            && x == 1 + i % 2 && table[i % 3] / 2 == (i % 3 == 1 ? -2 : 1 + i % 3 / 2) && a[i & 3] == i % 4 + 1
            && q[i & 1].tag < 0 && (half)(q[i & 1].at.x + 2048.5f) == 2048 + (i + 1) / 2 * 2 && rest <= i
            && frexp(i + 64.0, &e) < 1 && e == 7 && ctz(i + 64) < 7 && convert_char_sat_rtp(i * 4.1f) >= min(4 * i, 127)
            && mul_hi((short)(i - 64), (short)1024) == -1 && mad24(i, -2, n) == 5 - 2 * i;
          __assert(CONDITION);
        }"""
        words = (*LAUNCH, "--arg", "n=5", "--cl-std", "CL2.0", "--sub-group-size", "16")
        witness = self.witness(source.replace("CONDITION", "!holds"), "assertion", *words)
        self.assertIn("sub-groups of 16 were emulated", self.replay("reproduced", witness)["text"])
        self.replay("not-observed", self.with_source(witness, source.replace("CONDITION", "holds")))

    def test_only_the_touched_part_of_a_large_buffer_is_stored(self):
        """Whole, these buffers would be too large. Each step of the chase needs another part of one."""
        buffers = [f"b{number}" for number in range(10)]
        source = """kernel void k(%s) {
          size_t i = get_global_id(0);
          if (i >= 30000000 && b1[i] == 7 && b2[i / 2] == 8) b0[i / 2] = i;
        }""" % ", ".join(f"global int* {name}" for name in buffers)
        witness = self.witness(source, "data-race", f"--global-size={2**25}", "--local-size=64",
                               *(f"--buffer={name}={2**25}" for name in buffers))
        self.assertTrue(self.replay("reproduced", witness)["result_changed"])

    def test_replay_option_adds_to_the_report(self):
        self.write("k.cl", RACY)
        findings = self.report("defect", "k.cl", *LAUNCH, "--replay", *ON_CPU)["findings"]
        self.assertEqual(findings[0]["replay"]["outcome"], "reproduced")
        self.assertIn("= replay: reproduced on ", self.text("defect", "k.cl", *LAUNCH, "--replay", *ON_CPU))


class Safety(Replaying):
    def test_every_kind_of_loop_runs_out_of_fuel(self):
        witness = self.witness(RACY, "data-race", *LAUNCH)
        for loop in ("for (;;);", "while (data[0] == data[0]) barrier(CLK_LOCAL_MEM_FENCE);",
                     "if (lid) goto b; a: lid++; b: lid--; goto a;"):
            with self.subTest(loop):
                source = RACY.replace("tile[lid] =", f"if (!data[0]) {{ {loop} }} tile[lid] =")
                endless = self.with_source(witness, source)
                self.assertIn("fuel ran out", self.replay("not-observed", endless)["text"])

    def test_a_driver_that_crashes_or_hangs_is_a_message(self):
        witness = self.witness(RACY, "data-race", *LAUNCH)
        self.env["LD_LIBRARY_PATH"] = str(self.folder)
        for body, message in (("kill(getpid(), 9);", "crashed"), ("pause();", "no answer in 1 s")):
            self.write("loader.c", f"#include <signal.h>\n#include <unistd.h>\nvoid clGetPlatformIDs() {{ {body} }}")
            self.shell("cc", "-shared", "-fPIC", "loader.c", "-o", "libOpenCL.so.1")
            self.assertIn(message, self.replay("unavailable", witness, "--timeout", "1")["text"])

    def test_without_a_driver(self):
        self.assertNotIn("libOpenCL", self.shell("ldd", CLVERIFY))
        (self.folder / "no-vendors").mkdir()
        self.env["OCL_ICD_VENDORS"] = str(self.folder / "no-vendors")
        self.assertIn("pocl-opencl-icd", self.replay("unavailable", self.witness(RACY, "data-race", *LAUNCH))["text"])
        self.assertIn("no OpenCL device", self.shell(CLVERIFY, "devices"))
        self.write("k.cl", RACY)
        self.assertIn("replay: unavailable", self.text("defect", "k.cl", *LAUNCH, "--replay"))

    def test_nothing_to_run(self):
        witness = self.witness("kernel void k(global int* p) { local int x; *p = x; }", "uninitialized",
                               "--global-size", "1", "--local-size", "1")
        self.assertIn("`uninitialized`", self.replay("unavailable", witness)["text"])

    def test_a_launch_too_large_for_any_device_is_no_error(self):
        content = json.loads(self.witness(RACY, "data-race", *LAUNCH).read_text())
        content["witness"]["launch"].update(global_size=[2**20, 1, 1], local_size=[2**20, 1, 1])
        self.assertIn("too large", self.replay("unavailable", self.write("large.json", json.dumps(content)))["text"])

    def test_bad_input(self):
        witness = self.witness(RACY, "data-race", *LAUNCH)
        self.assertRegex(self.shell(CLVERIFY, "devices"), r"^0: .*\n")
        self.assertIn("no device matches `99`", self.shell(CLVERIFY, "replay", witness, "--device", "99", status=2))
        text = witness.read_text()
        for damaged, message in ((text[:200], "not a usable witness"),
                                 (text.replace('"version": 1', '"version": 99'), "another version"),
                                 (text.replace('"dimensions": 1', '"dimensions": 1e300'), "not a whole number"),
                                 (text.replace('"kernel": "reverse"', '"kernel": "other"'), "no kernel `other`"),
                                 (text.replace("int* data", "int* data, int n"), "do not fit")):
            self.assertIn(message, self.shell(CLVERIFY, "replay", self.write("bad.json", damaged), status=2))


if __name__ == "__main__":
    unittest.main()
