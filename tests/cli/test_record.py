"""Recording programs on PoCL, and verifying their traces."""
import unittest

from harness import CLVERIFY, FIXED, RACY, ROOT, Case

API_CASE = ROOT / "tests/cases/regressions/opencl-api"

CPP_HOST = f"""\
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
const char* kSource = R"({FIXED})";
int main(int argc, char**) {{
  cl::Context context(CL_DEVICE_TYPE_ALL);
  cl::CommandQueue upload(context), compute(context);
  cl::Program program(context, kSource, true);
  std::vector<int> data(128, 1);
  cl::Buffer buffer(context, CL_MEM_READ_WRITE, 512);
  cl::Kernel kernel(program, "reverse");
  kernel.setArg(0, buffer);
  std::vector<cl::Event> uploaded(1);
  upload.enqueueWriteBuffer(buffer, CL_FALSE, 0, 512, data.data(), nullptr, &uploaded[0]);
  upload.flush();
  compute.enqueueNDRangeKernel(kernel, cl::NullRange, 128, 64, argc > 1 ? &uploaded : nullptr);
  compute.finish();
  upload.finish();
}}
"""

PYTHON_HOST = """\
import os, sys
import numpy, pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
data = numpy.arange(128, dtype=numpy.int32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
cl.Program(context, '''{kernel}''').build().reverse(queue, (128,), (64,), buffer)
cl.enqueue_copy(queue, data, buffer)
{end}
"""

SCATTER = """\
kernel void reverse(global int* data) {
  if (get_global_id(0) < 64) data[64 + data[get_global_id(0)]] = get_global_id(0);
}
"""


def line_of(text, words):
    return next(number for number, line in enumerate(text.splitlines(), 1) if words in line)


def places(report, kind):
    return {(place["file"], place["line"]) for finding in report["findings"] if finding["kind"] == kind
            for place in finding["locations"]}


class Record(Case):
    def record(self, *command, status=0):
        return self.shell(CLVERIFY, "record", "-o", "run.trace", "--", *command, status=status)

    def record_python(self, kernel, end="", status=0, data="numpy.arange(128, dtype=numpy.int32)"):
        script = PYTHON_HOST.format(kernel=kernel, end=end).replace("numpy.arange(128, dtype=numpy.int32)", data)
        self.write("host.py", script)
        self.record("/usr/bin/python3", "host.py", status=status)
        return script

    def record_scenario(self, *arguments):
        if not (self.folder / "rules").exists():
            self.write("kernels.cl", (API_CASE / "kernels.cl").read_text())
            self.shell("cc", "-w", API_CASE / "rules.c", "-o", "rules", "-lOpenCL")
        self.record("./rules", *arguments)

    def test_cpp_bindings_race_between_queues(self):
        self.write("host.cpp", CPP_HOST)
        self.shell("c++", "-g", "host.cpp", "-o", "host", "-lOpenCL")
        self.record("./host")
        lines = {("host.cpp", line_of(CPP_HOST, words)) for words in ("enqueueWrite", "enqueueNDRange", "tile[lid] =")}
        self.assertEqual(places(self.report("defect", "run.trace"), "host-race"), lines)
        self.record("./host", "wait")
        self.assertEqual(self.report("verified", "run.trace")["findings"], [])

    def test_python_kernel_is_reported_at_the_script(self):
        script = self.record_python(RACY)
        race = places(self.report("defect", "run.trace"), "data-race")
        self.assertIn(("host.py", line_of(script, "tile[63 - lid]")), race)
        self.record_python(FIXED)
        self.report("verified", "run.trace")

    def test_recorded_data_decides(self):
        self.record_python(SCATTER)
        self.report("verified", "run.trace")
        self.record_python(SCATTER, data="numpy.zeros(128, dtype=numpy.int32)")
        self.assertTrue(places(self.report("defect", "run.trace"), "data-race"))

    def test_crash_keeps_the_calls(self):
        self.record_python(RACY, "os.abort()", status=134)
        self.assertTrue(places(self.report("defect", "run.trace"), "data-race"))
        self.record_python(FIXED, "os.abort()", status=134)
        self.assertIn("signal 6", self.report("inconclusive", "run.trace")["message"])

    def test_rules_hold_for_traces(self):
        for scenario, kind in [("out_of_order", "host-race"), ("launch_while_mapped", "api-misuse"),
                               ("failed_launch_skipped", "api-misuse")]:
            with self.subTest(scenario):
                self.record_scenario(scenario)
                self.assertTrue(places(self.report("defect", "run.trace"), kind))
                self.record_scenario(scenario, "fixed")
                self.report("verified", "run.trace")

    def test_images_mappings_and_user_events(self):
        self.write("kernels.cl", (API_CASE / "kernels.cl").read_text())
        self.shell("cc", "-w", "-DWITHOUT_BINARIES", API_CASE / "values.c", "-o", "values", "-lOpenCL")
        self.record("./values")
        self.report("verified", "run.trace")

    def test_layer_never_starts(self):
        old = self.write("run.trace", "an earlier trace")
        self.assertIn("never started", self.record("true", status=2))
        self.assertIn("cannot run", self.record("./missing", status=2))
        self.assertEqual(old.read_text(), "an earlier trace")
        self.assertEqual(list(self.folder.iterdir()), [old])

    def test_damaged_and_newer_traces(self):
        self.record_scenario("halves", "fixed")
        lines = (self.folder / "run.trace").read_text().splitlines(keepends=True)
        write = next(index for index, line in enumerate(lines) if "clEnqueueWriteBuffer" in line)
        for words, text in [("version 2", "clverify trace 2\n" + "".join(lines[1:])),
                            ("middle of a line", "".join(lines)[:-5]),
                            ("is missing", "".join(lines[:write] + lines[write + 3:])),
                            ("lacks the data", "".join(line for line in lines if not line.startswith("data "))),
                            ("nested too deeply", lines[0] + "[" * 100000 + "\n"),
                            ("neither a source file", "hello\n")]:
            with self.subTest(words):
                self.write("bad.trace", text)
                self.assertIn(words, self.report("error", "bad.trace")["message"])
        self.write("cut.trace", "".join(lines[:-1]))
        self.assertIn("no end", self.report("inconclusive", "cut.trace")["message"])
        self.write("crlf.trace", "".join(lines).replace("\n", "\r\n"))
        self.report("verified", "crlf.trace")


if __name__ == "__main__":
    unittest.main()
