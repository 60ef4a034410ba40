"""Workers, limits and the cache."""
import json
import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import CLVERIFY, ENDLESS, FIXED, LAUNCH, RACY, Case, needs_memory_limit

SLOWLY = (*LAUNCH, "--engine", "explorer")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Workers(Case):
    def start(self, *words):
        """Starts clverify, and waits until its worker has had the processor for a while."""
        run = subprocess.Popen([CLVERIFY, "--format=json", "--jobs=1", *SLOWLY, *words], cwd=self.folder, env=self.env,
                               stdout=subprocess.PIPE)
        self.addCleanup(run.stdout.close)
        self.addCleanup(run.wait)
        self.addCleanup(run.kill)
        while run.poll() is None:
            for worker in Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split():
                if int(Path(f"/proc/{worker}/stat").read_text().split()[13]) >= 10:
                    return run, int(worker)
            time.sleep(0.01)
        self.fail("it ended too soon")

    def setUp(self):
        super().setUp()
        self.write("k.cl", ENDLESS + FIXED)

    def test_a_slow_kernel_leaves_time_for_the_next(self):
        report = self.report("inconclusive", "k.cl", *SLOWLY, "--jobs=1", "--timeout=3")
        self.assertEqual([subject["verdict"] for subject in report["subjects"]], ["inconclusive", "verified"])
        self.shell(CLVERIFY, "k.cl", *SLOWLY, "--timeout=0.2", "--allow-inconclusive")

    def test_a_crashed_or_stuck_worker_costs_one_kernel(self):
        for number, cause in ((signal.SIGKILL, "killed"), (signal.SIGSTOP, "time limit")):
            run, worker = self.start("k.cl", "--timeout=6", "--no-cache")
            os.kill(worker, number)
            report = json.loads(run.communicate()[0])
            self.assertIn(cause, report["message"])
            self.assertEqual([subject["verdict"] for subject in report["subjects"]], ["inconclusive", "verified"])

    def test_no_worker_outlives_a_kill(self):
        for number in (signal.SIGTERM, signal.SIGKILL):
            run, worker = self.start("k.cl")
            run.send_signal(number)
            run.wait()
            for _ in range(500):
                time.sleep(0.01 if is_running(worker) else 0)
            self.assertFalse(is_running(worker))
            self.assertEqual(list(self.cache.glob("*/.*")), [])

    @needs_memory_limit
    def test_running_out_of_memory_is_inconclusive(self):
        self.write("big.cl", FIXED + "/*" + "x" * 30_000_000 + "*/\n")
        self.assertIn("--memory-limit", self.report("inconclusive", "big.cl", "--memory-limit=20")["message"])

    def test_jobs_do_not_change_the_report(self):
        for number in range(6):
            kernels = [RACY if (number + copy) % 3 else FIXED for copy in range(1 + number * 3)]
            text = "".join(kernel.replace("reverse", f"k{copy}") for copy, kernel in enumerate(kernels))
            self.write(f"many/{number}.cl", text)
        reports = [self.report("defect", "many", *LAUNCH, "--no-cache", "--jobs", jobs) for jobs in ("1", "2", "9")]
        self.assertEqual(reports[1:], reports[:1] * 2)


class Cache(Case):
    RUN = ("k.cl", *LAUNCH, "-I", "first", "-I", "second")

    def setUp(self):
        super().setUp()
        self.write("k.cl", '#include "sub/step.h"\nkernel void k(global int* a) { a[get_global_id(0) / STEP] += 1; }\n')
        self.write("second/sub/step.h", "#ifndef STEP\n#define STEP 1\n#endif\n")
        self.first_report = self.report("verified", *self.RUN)

    def is_stored(self, *words):
        """With no time at all, only the cache can answer."""
        report = json.loads(self.shell(CLVERIFY, "--format=json", *words, "--timeout=1e-9", status=None))
        return report["verdict"] != "inconclusive"

    def test_a_hit_gives_the_same_report(self):
        self.assertEqual(self.report("verified", *self.RUN, "--timeout=1e-9"), self.first_report)
        self.assertFalse(self.is_stored(*self.RUN, "--no-cache"))

    def test_options_count(self):
        self.report("defect", *self.RUN, "-DSTEP=2")
        self.assertFalse(self.is_stored(*self.RUN, "--no-infer"))
        self.assertTrue(self.is_stored(*self.RUN))

    def test_an_edit_counts_even_with_the_same_size_and_time(self):
        header = self.folder / "second/sub/step.h"
        before = header.stat()
        header.write_text(header.read_text().replace("1", "2"))
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.report("defect", *self.RUN)

    def test_a_new_header_that_hides_the_old_one_counts(self):
        for folder in ("first", "."):
            header = self.write(f"{folder}/sub/step.h", "#define STEP 2\n")
            self.report("defect", *self.RUN)
            header.unlink()
            self.report("verified", *self.RUN)

    def test_another_build_does_not_use_it(self):
        notes = self.shell("readelf", "--notes", CLVERIFY)
        build_id = bytes.fromhex(notes.split("Build ID: ")[1].split()[0])
        other = self.write("other", CLVERIFY.read_bytes().replace(build_id, build_id[::-1]))
        other.chmod(0o755)
        self.shell(other, *self.RUN, "--timeout=1e-9", status=3)

    def test_a_timeout_is_not_stored(self):
        self.write("slow.cl", ENDLESS + FIXED)
        report = self.report("inconclusive", "slow.cl", *SLOWLY, "--timeout=2", "--jobs=1")
        self.assertIn("time limit", report["message"])
        stored = max(self.cache.glob("clverify/*"), key=lambda path: path.stat().st_mtime_ns).read_bytes()
        self.assertEqual(stored.count(b"`reverse`"), stored.count(b"`endless`") + 1)

    def test_giving_up_in_good_time_is_stored(self):
        self.write("k.cl", "int mystery(int);\nkernel void k(global int* a) { a[mystery(0)] = 1; }\n")
        report = self.report("inconclusive", *self.RUN)
        self.assertEqual(self.report("inconclusive", *self.RUN, "--timeout=1e-9"), report)

    def test_a_damaged_or_unwritable_cache_is_a_miss(self):
        entry, = self.cache.glob("clverify/*")
        whole = entry.read_bytes()
        for damaged in (b"", whole[:len(whole) // 2], whole.replace(b"kernel", b"colonl")):
            entry.write_bytes(damaged)
            self.assertEqual(self.report("verified", *self.RUN), self.first_report)
        self.report("verified", *self.RUN, "--cache-dir", "k.cl/cache")

    def test_concurrent_runs_agree(self):
        runs = [subprocess.Popen([CLVERIFY, "--format=json", *self.RUN, "-DOTHER"], cwd=self.folder, env=self.env,
                                 stdout=subprocess.PIPE) for _ in range(8)]
        self.assertEqual([json.loads(run.communicate()[0]) for run in runs], [self.first_report] * 8)
        self.assertEqual(len(list(self.cache.glob("clverify/*"))), 2)


if __name__ == "__main__":
    unittest.main()
