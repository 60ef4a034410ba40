"""The formats of the report, and witness files."""
import json
import os
import pty
import subprocess
import unittest

from harness import CLVERIFY, ENDLESS, FIXED, LAUNCH, RACY, Case


class Reports(Case):
    def on_terminal(self, *words):
        reader, writer = pty.openpty()
        subprocess.run([CLVERIFY, *words], cwd=self.folder, env=self.env, stdout=writer, stderr=writer, timeout=60)
        output = os.read(reader, 1 << 16).decode()
        os.close(reader)
        os.close(writer)
        return output

    def test_text_shows_both_accesses_in_the_source(self):
        self.write("reverse.cl", RACY)
        text = self.text("defect", "reverse.cl", *LAUNCH, "--witness-dir", "out")
        self.assertRegex(text, r"^reverse.cl:[45]:\d+: error\[data-race\]: ")
        self.assertRegex(text, r"\n  4 \|   tile\[lid\] = data\[gid\];\n    \|   [-^]{9} work-item")
        self.assertRegex(text, r"\n  5 \|   data\[gid\] = tile\[63 - lid\];\n    \| {15}[-^]{14} work-item")
        self.assertIn("= see it on a device: clverify replay out/reverse-1.json\n", text)
        self.assertTrue(text.endswith("\ndefect: 1 error, confirmed by running its witness\n"), text)

    def test_text_lists_preconditions_to_paste(self):
        self.write("reverse.cl", FIXED)
        lines = [line for line in self.text("conditional", "reverse.cl").splitlines() if line.startswith("    __req")]
        self.write("reverse.cl", FIXED.replace("{\n", "{\n" + "\n".join(lines) + "\n", 1))
        self.report("verified", "reverse.cl")

    def test_preconditions_do_not_bury_a_defect(self):
        self.write("both.cl", RACY + FIXED.replace("reverse", "safe"))
        self.assertNotIn("__requires", self.text("defect", "both.cl"))
        self.assertIn("__requires", self.text("defect", "both.cl", "--verbose"))

    def test_colour_and_progress_are_for_terminals(self):
        self.write("reverse.cl", RACY)
        self.write("endless.cl", ENDLESS)
        self.assertNotIn("\x1b", self.text("defect", "reverse.cl", *LAUNCH))
        self.assertIn("\x1b[1;31m", self.on_terminal("reverse.cl", *LAUNCH))
        self.assertIn("[0/1] checking endless.cl", self.on_terminal("endless.cl", *LAUNCH, "--engine=explorer",
                                                                    "--timeout=1"))
        self.env["NO_COLOR"] = "1"
        self.assertNotIn("\x1b[1", self.on_terminal("reverse.cl", *LAUNCH))

    def test_every_format_is_utf8_whatever_the_source_holds(self):
        name = os.fsdecode(b'caf\xe9 "<b>.cl')
        self.write(name, RACY.encode().replace(b"  tile[lid]", b"/* \xe9 \x1b[2J </script> */ tile[lid]"))
        for form in ("text", "json", "sarif", "html"):
            output = self.text("defect", name, *LAUNCH, "--format", form, "--witness-dir", "out")
            self.assertNotIn("\x1b", output)
        self.assertNotIn("<b>.cl", output)
        witness = json.loads((self.folder / "out/reverse-1.json").read_bytes())
        self.assertEqual((witness["format"], witness["version"]), ("clverify-witness", 1))
        source = bytes.fromhex(witness["witness"]["launch"]["program"]["units"][0]["hex"])
        self.assertEqual(source, (self.folder / name).read_bytes())

    def test_sarif_has_both_locations_and_both_work_items(self):
        self.write("my kernels/reverse.cl", RACY.replace("  tile[lid]", "/*é*/tile[lid]"))
        log = json.loads(self.text("defect", "my kernels", *LAUNCH, "--format", "sarif"))
        run = log["runs"][0]
        result, = run["results"]
        self.assertEqual(log["version"], "2.1.0")
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
        places = [each["physicalLocation"] for each in result["locations"] + result["relatedLocations"]]
        self.assertEqual({place["artifactLocation"]["uri"] for place in places}, {"my%20kernels/reverse.cl"})
        self.assertCountEqual([place["region"] for place in places],
                              [{"startLine": 4, "startColumn": 6, "endColumn": 15},
                               {"startLine": 5, "startColumn": 15, "endColumn": 29}])
        self.assertEqual(len(result["codeFlows"][0]["threadFlows"]), 2)

    def test_sarif_reports_bad_usage(self):
        invocation = json.loads(self.text("error", "--format=sarif", "--nope"))["runs"][0]["invocations"][0]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertIn("--nope", invocation["toolExecutionNotifications"][0]["message"]["text"])

    def test_a_shared_cause_is_reported_once(self):
        self.write("two.cl", "void put(global int* a) { a[0] = get_global_id(0); }\n"
                             "kernel void first(global int* a) { put(a); }\n"
                             "kernel void second(global int* a) { put(a); }\n")
        report = self.report("defect", "two.cl", *LAUNCH)
        self.assertEqual([finding["subjects"] for finding in report["findings"]],
                         [["kernel `first`", "kernel `second`"]])
        self.assertEqual([subject["verdict"] for subject in report["subjects"]], ["defect", "defect"])

    def test_a_failed_write_is_an_error(self):
        self.write("reverse.cl", RACY)
        report = self.report("error", "reverse.cl", *LAUNCH, "--witness-dir", "reverse.cl/out")
        self.assertIn("cannot write", report["message"])
        self.assertEqual(len(report["findings"]), 1)
        self.assertIn("No space left", self.shell("sh", "-c", "clverify reverse.cl >/dev/full", status=2))


if __name__ == "__main__":
    unittest.main()
