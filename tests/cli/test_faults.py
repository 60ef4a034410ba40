"""Ctrl-C, a stuck library or a full disk leaves no process behind, and no half-written file."""
import contextlib
import json
import os
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import CLVERIFY, ENDLESS, FIXED, LAUNCH, RACY, Case

# It says when it has been loaded, and then never returns.
STUCK_LIBRARY = """\
#include <fcntl.h>
#include <unistd.h>
__attribute__((constructor)) static void stick(void) { creat("stuck", 0600); for (;;) pause(); }
"""

NEEDS_Z3 = """\
kernel void k(global int* p, uint n) {
  uint x = get_global_id(0);
  x = (x ^ n) * 3; x ^= x >> 7; x = (x ^ n) * 5; x ^= x >> 11;
  p[x] = get_global_id(0);
}
"""

UPLOADER = """\
#include <CL/cl.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char** argv) {
  static char data[100000];
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
  clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
  if (argc == 1) return 0;
  if (argv[1][0] == 'c') write(open(getenv("CLVERIFY_TRACE"), O_WRONLY | O_APPEND), "data 9-1 AAA", 12);
  signal(SIGQUIT, SIG_DFL);  // the driver has set a handler
  creat("stuck", 0600);
  pause();
}
"""


def members_of(group):
    """The processes of a group that have not ended."""
    members = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            state, _parent, its_group = path.read_text(errors="replace").rpartition(")")[2].split()[:3]
            members += [int(path.parent.name)] if int(its_group) == group and state != "Z" else []
    return members


class Faults(Case):
    def start(self, *words, most_bytes=resource.RLIM_INFINITY):
        """Starts clverify as a shell would: in a process group of its own, with Ctrl-C enabled."""
        def prepare():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.signal(signal.SIGQUIT, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        run = subprocess.Popen([CLVERIFY, *words], cwd=self.folder, env=self.env, start_new_session=True, text=True,
                               preexec_fn=prepare, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.addCleanup(run.stdout.close)
        self.addCleanup(run.wait)
        self.addCleanup(run.kill)
        return run

    def until(self, holds):
        end = time.monotonic() + 120
        while not holds():
            self.assertLess(time.monotonic(), end)
            time.sleep(0.01)

    def until_stuck(self):
        self.until((self.folder / "stuck").exists)
        (self.folder / "stuck").unlink()

    def finish(self, run, status):
        output = run.communicate(timeout=120)[0]
        self.assertEqual(run.returncode, status, output)
        self.until(lambda: not members_of(run.pid))
        return output

    def files(self):
        return {path: path.read_bytes() for path in self.folder.parent.rglob("*") if path.is_file()}

    def replace_library(self, name):
        self.write("stuck.c", STUCK_LIBRARY)
        self.shell("cc", "-w", "-shared", "-fPIC", "stuck.c", "-o", name)
        self.env["LD_LIBRARY_PATH"] = str(self.folder)

    def build_uploader(self):
        self.write("uploader.c", UPLOADER)
        self.shell("cc", "-w", "uploader.c", "-o", "uploader", "-lOpenCL")


class Timeouts(Faults):
    def test_when_z3_never_returns(self):
        self.replace_library("libz3.so.4")
        self.write("k.cl", NEEDS_Z3 + FIXED)
        report = json.loads(self.finish(self.start("k.cl", *LAUNCH, "--engine=prover", "--jobs=1", "--timeout=4",
                                                   "--format=json"), 3))
        self.until_stuck()
        self.assertIn("time limit", report["message"])
        self.assertEqual([subject["verdict"] for subject in report["subjects"]], ["inconclusive", "verified"])

    def test_when_the_driver_never_returns(self):
        self.replace_library("libOpenCL.so.1")
        self.write("k.cl", RACY + RACY.replace("reverse", "again"))
        report = json.loads(self.finish(self.start("k.cl", *LAUNCH, "--replay", "--timeout=2", "--format=json"), 1))
        first, second = (finding["replay"]["message"] for finding in report["findings"])
        self.assertRegex(first, r"no answer in [01]\.")
        self.assertIn("time limit", second)


class Interrupts(Faults):
    def test_checking(self):
        self.write("k.cl", RACY + ENDLESS + ENDLESS.replace("endless", "again"))
        self.write("baseline.json", '{"format": "clverify-baseline", "version": 1, "findings": []}')
        before = self.files()
        run = self.start("k.cl", *LAUNCH, "--engine=explorer", "--jobs=2", "--fix", "--witness-dir=out",
                         "--write-baseline=baseline.json")
        self.until(lambda: len(members_of(run.pid)) == 3)
        os.killpg(run.pid, signal.SIGINT)
        self.assertEqual(self.finish(run, -signal.SIGINT), "")
        self.assertEqual(self.files(), before)

    def test_replaying(self):
        self.replace_library("libOpenCL.so.1")
        self.write("k.cl", RACY)
        self.report("defect", "k.cl", *LAUNCH, "--witness-dir=.")
        for number in (signal.SIGINT, signal.SIGKILL):
            run = self.start("replay", "reverse-1.json")
            self.until_stuck()
            run.send_signal(number)
            self.finish(run, -number)

    def test_recording_ends_the_trace(self):
        self.build_uploader()
        for number, scenario in ((signal.SIGINT, "wait"), (signal.SIGQUIT, "wait"), (signal.SIGTERM, "cut a line")):
            run = self.start("record", "-o", "run.trace", "--", "./uploader", scenario)
            self.until_stuck()
            run.send_signal(number)
            self.finish(run, 128 + number)
            self.assertEqual([path.name for path in self.folder.glob("run.*")], ["run.trace"])
            self.assertIn(f"signal {number} ended", self.report("inconclusive", "run.trace")["message"])


class FullDisk(Faults):
    """A limit on the size of files stands for the disk. It lets the first part of each write through."""

    def test_every_file_stays_as_it_was(self):
        self.write("k.cl", RACY)
        self.write("baseline.json", '{"format": "clverify-baseline", "version": 1, "findings": []}')
        self.write("out/reverse-1.json", "an earlier witness")
        before = self.files()
        for option, file in (("--fix", "k.cl"), ("--witness-dir=out", "out/reverse-1.json"),
                             ("--write-baseline=baseline.json", "baseline.json")):
            report = json.loads(self.finish(self.start("k.cl", *LAUNCH, "--format=json", option, most_bytes=100), 2))
            self.assertIn(f"{file}: cannot write", report["message"])
            self.assertEqual(len(report["findings"]), 1)
        self.finish(self.start("k.cl", *LAUNCH, most_bytes=100), 1)  # a cache that cannot be written is no error
        self.assertEqual(self.files(), before)

    def test_fix_reports_the_files_that_it_did_change(self):
        small, large = self.write("a.cl", RACY), self.write("b.cl", RACY + "\n" * 1000)
        report = json.loads(self.finish(self.start(".", *LAUNCH, "--fix", "--format=json", most_bytes=1000), 2))
        self.assertEqual((small.read_text(), large.read_text()), (FIXED, RACY + "\n" * 1000))
        self.assertEqual([fix["file"] for fix in report["applied_fixes"]], ["a.cl"])
        self.assertEqual({place["file"] for finding in report["findings"] for place in finding["locations"]}, {"b.cl"})

    def test_a_report_in_any_format(self):
        self.write("k.cl", RACY)
        for form in ("text", "json", "sarif", "html"):
            command = f"clverify k.cl --format={form} >/dev/full"
            self.assertIn("No space left", self.shell("sh", "-c", command, status=2))

    def test_recording_keeps_the_earlier_trace(self):
        self.build_uploader()
        old = self.write("run.trace", "an earlier trace")
        output = self.finish(self.start("record", "-o", "run.trace", "--", "./uploader", most_bytes=50_000), 2)
        self.assertRegex(output, "run.trace: .*cannot write")
        self.assertEqual((list(self.folder.glob("run.*")), old.read_text()), ([old], "an earlier trace"))


if __name__ == "__main__":
    unittest.main()
