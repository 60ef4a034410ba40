"""Folders, .clverify.toml, suppression comments and baselines."""
import json
import unittest

from harness import FIXED, LAUNCH, RACY, Case

SCALED = '#include "scale.h"\nkernel void scale(global int* a, int n) { a[get_global_id(0) * STEP * n] = FACTOR; }\n'
HOST = """\
#include <assert.h>
#include "limit.h"
int main(int argc, char** argv) { assert(argc == LIMIT + EXTRA); return 0; }
"""


def names(report):
    return [subject["location"]["file"] for subject in report["subjects"]]


class Folders(Case):
    def test_one_bad_file_does_not_stop_the_others(self):
        for name, text in {"k/b.cl": FIXED, "k/a/broken.cl": "kernel void (", "k/c.cl": RACY, "k/.old/d.cl": RACY,
                           "k/notes.txt": "?"}.items():
            self.write(name, text)
        report = self.report("error", "k", "k/b.cl", *LAUNCH)
        self.assertEqual(names(report), ["k/a/broken.cl", "k/b.cl", "k/c.cl"])
        self.assertEqual([subject["verdict"] for subject in report["subjects"]], ["error", "verified", "defect"])

    def test_shards_partition_the_files(self):
        files = [f"{number}.cl" for number in range(5)]
        for name in files:
            self.write(name, FIXED)
        shards = [names(self.report("verified", ".", *LAUNCH, "--shard", f"{part}/3")) for part in (1, 2, 3)]
        self.assertEqual(sorted(sum(shards, [])), files)
        self.assertEqual([len(shard) for shard in shards], [2, 2, 1])


class Configuration(Case):
    CONFIG = """\
exclude = ["vendor", "*_old.cl"]
includes = ["inc"]

[[kernels]]
path = "src/**/*.cl"
defines = { STEP = 1 }

[[kernels.launch]]
kernel = "scale"
global-size = [64]
local-size = 8
args = { n = 2 }
buffers = { a = 127 }
"""

    def setUp(self):
        super().setUp()
        self.write("inc/scale.h", "#define FACTOR get_local_id(0)\n")
        self.write("src/deep/scale.cl", SCALED)
        self.write("vendor/racy.cl", RACY)
        self.write("src/racy_old.cl", RACY)
        self.write(".clverify.toml", self.CONFIG)

    def test_it_applies_from_any_folder(self):
        self.assertEqual(names(self.report("verified", ".")), ["src/deep/scale.cl"])
        self.report("accepted", "vendor/racy.cl")
        self.report("defect", "vendor/racy.cl", "--no-config")
        self.folder /= "src"
        self.assertEqual(names(self.report("verified", "deep/scale.cl")), ["deep/scale.cl"])

    def test_the_command_line_overrides_it(self):
        self.report("defect", ".", "-D", "STEP=2")
        self.report("verified", ".", "--global-size", "1024", "--local-size", "8", "--arg", "n=1")

    def test_kernels_without_a_launch_are_still_checked(self):
        self.write("src/deep/scale.cl", SCALED + RACY)
        self.assertEqual([subject["verdict"] for subject in self.report("defect", ".")["subjects"]],
                         ["verified", "defect"])

    def test_windows_saves_it_just_as_well(self):
        expected = self.report("verified", ".")
        text = self.CONFIG.replace('"src/**/*.cl"', r"'src\**\*.cl'")
        self.write(".clverify.toml", "\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual(self.report("verified", "."), expected)

    def test_mistakes_name_their_line(self):
        for old, new, cause in [("includes", "include", ":2:1: there is no key `include`"),
                                ("[64]", "[0]", ":10:15: global-size: `0`"),
                                ("local-size = 8", "local-size = ", ":11:"),
                                ('path = "src/**/*.cl"', "", "needs a `path`")]:
            self.write(".clverify.toml", self.CONFIG.replace(old, new))
            self.assertIn(cause, self.report("error", ".")["message"])

    def test_a_missing_define_shows_the_entry_to_add(self):
        self.write(".clverify.toml", 'includes = ["inc"]\n')
        text = self.text("error", "src/deep/scale.cl")
        entry = text[text.index("[[kernels]]"):text.index('=VALUE"]', text.index("[[kernels]]")) + 8]
        self.write(".clverify.toml", 'includes = ["inc"]\n' + entry.replace("VALUE", "1"))
        self.report("accepted", "src/deep/scale.cl", "--syntax-only")

    def test_a_kernel_with_a_host_is_checked_through_it(self):
        self.write("inc/limit.h", "#define LIMIT 2\n")
        self.write("host.c", HOST)
        entry = '[[host]]\nsources = ["host.c"]\nkernels = ["src/deep/scale.cl"]\ndefines = ["EXTRA=1"]\nargv = '
        self.write(".clverify.toml", self.CONFIG + entry + '["-n", 4]\n')
        self.assertEqual(names(self.report("verified", ".")), ["host.c"])
        self.report("defect", "host.c", "--", "only-one")

    def test_compile_commands_give_a_host_its_flags(self):
        self.write("my headers/limit.h", "#define LIMIT 2\n")
        self.write("host.c", HOST)
        entry = {"directory": str(self.folder / "build"), "file": "../host.c"}
        self.write("build/compile_commands.json",
                   json.dumps([{**entry, "command": 'cc -DEXTRA=7 -D "EXTRA=(0 - 1)" -I../my\\ headers -c ../host.c'}]))
        self.report("verified", "host.c", "-p", "build")
        self.write("build/config.h", "#define EXTRA -1\n")
        self.write("build/compile_commands.json",
                   json.dumps([{**entry, "arguments": ["cc", "-I../my headers", "-include", "config.h", "../host.c"]}]))
        self.report("verified", "host.c", "-p", "build")
        self.write("build/compile_commands.json", json.dumps([{**entry, "command": "cc -D1 ../host.c"}]))
        self.assertIn("-D: `1` does not start", self.report("error", "host.c", "-p", "build")["message"])
        self.write("build/compile_commands.json", "[]")
        self.assertIn("does not list", self.report("error", "host.c", "-p", "build")["message"])


class Suppression(Case):
    def test_comments(self):
        for old, new, verdict in [
            ("[63 - lid];", "[63 - lid];  // clverify: allow(data-race) on purpose", "verified"),
            ("  tile[lid]", "  /* clverify: allow(leak, data-race) on purpose */\n  tile[lid]", "verified"),
            ("[63 - lid];", "[63 - lid];  // clverify: allow(deadlock)", "defect"),
            ("  int lid", "  // clverify: allow(data-race) too far up\n  int lid", "defect"),
        ]:
            self.write("k.cl", RACY.replace(old, new))
            report = self.report(verdict, "k.cl", *LAUNCH, "--check", "data-race")
            if verdict == "verified":
                self.assertEqual((report["checks"]["data-race"], report["findings"]), ("suppressed", []))
                self.assertEqual(report["suppressed"][0]["reason"], "on purpose")

    def test_a_comment_does_not_hide_another_race(self):
        self.write("k.cl", "kernel void k(global int* a, global int* b) {\n"
                           "  a[0] = get_global_id(0);  // clverify: allow(data-race)\n\n"
                           "  b[0] = get_global_id(0);\n}\n")
        self.assertEqual(self.report("defect", "k.cl", *LAUNCH)["findings"][0]["locations"][0]["line"], 4)

    def test_a_misspelt_kind_gets_a_warning(self):
        self.write("k.cl", RACY.replace("[63 - lid];", "[63 - lid];  // clverify: allow(race)"))
        self.assertIn("`race` is no kind", self.report("defect", "k.cl", *LAUNCH)["warnings"][0]["message"])


class Baseline(Case):
    def setUp(self):
        super().setUp()
        self.write("k/a.cl", RACY)
        self.write("k/b.cl", RACY)
        self.report("verified", "k", *LAUNCH, "--write-baseline", "known.json")

    def known_files(self):
        return [record["file"] for record in json.loads((self.folder / "known.json").read_text())["findings"]]

    def test_it_survives_moved_and_reformatted_lines(self):
        self.write("k/a.cl", "// New.\n\n" + RACY.replace("  ", "\t").replace("63 - lid];", "63-lid]; // TODO"))
        self.write(".clverify.toml", 'baseline = "known.json"\n')
        self.folder /= "k"
        self.assertEqual(len(self.report("verified", ".", *LAUNCH)["suppressed"]), 2)

    def test_a_copy_of_a_known_mistake_is_new(self):
        self.write("k/a.cl", RACY.replace("reverse", "copy") + RACY)
        report = self.report("defect", "k", *LAUNCH, "--baseline", "known.json")
        self.assertEqual([finding["subjects"] for finding in report["findings"]], [["kernel `copy`"]])

    def test_rewriting_drops_only_what_was_seen_to_be_fixed(self):
        self.write("k/a.cl", "broken")
        self.report("error", "k/a.cl", *LAUNCH, "--write-baseline", "known.json")
        self.assertEqual(self.known_files(), ["k/a.cl", "k/b.cl"])
        self.write("k/a.cl", FIXED)
        self.report("verified", "k/a.cl", *LAUNCH, "--write-baseline", "known.json")
        self.assertEqual(self.known_files(), ["k/b.cl"])

    def test_another_file_is_never_overwritten(self):
        self.assertIn("not a baseline", self.report("error", "k/b.cl", "--write-baseline", "k/a.cl")["message"])
        self.assertEqual((self.folder / "k/a.cl").read_text(), RACY)


if __name__ == "__main__":
    unittest.main()
