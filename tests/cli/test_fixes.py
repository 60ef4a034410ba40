"""Checked fixes: what is offered, what is not, and what `--fix` does to a file."""
import json
import unittest

from harness import FIXED, LAUNCH, RACY, Case

HEAD = """\
kernel void k(global int* a, global int* out, int n) {
  local int t[64];
  int i = get_local_id(0);
"""
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"

# Each body before and after. The launch is one group of 64, with n = 50.
CURES = {
    "atomic": ("  a[i / 2] -= n + 1;\n", "  atomic_sub(&a[i / 2], n + 1);\n"),
    "ticket": ("  out[i] = (*a)++;\n", "  out[i] = atomic_inc(a);\n"),
    "row sums": ("  for (int r = 0; r < n; r++) a[r] += i;\n", "  for (int r = 0; r < n; r++) atomic_add(&a[r], i);\n"),
    "collective": ("  if (i < n)\n    out[i] = work_group_scan_exclusive_add(a[i]);\n",
                   "  const int sum = work_group_scan_exclusive_add(i < n ? a[i] : 0);\n"
                   "  if (i < n)\n    out[i] = sum;\n"),
    "maximum": ("  a[0] = max(i, a[0]);\n", "  atomic_max(&a[0], i);\n"),
    "flags": (f"  a[i] = i;\n  {BARRIER}\n  out[i] = a[63 - i];\n",
              "  a[i] = i;\n  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n  out[i] = a[63 - i];\n"),
    "fence": ("  t[i] = i;\n  mem_fence(CLK_LOCAL_MEM_FENCE);\n  out[i] = t[63 - i];\n",
              f"  t[i] = i;\n  {BARRIER}\n  out[i] = t[63 - i];\n"),
    "two barriers": ("  for (int r = 0; r < n; r++) {\n    t[i] = r;  // mine\n    out[i] += t[63 - i];\n  }\n",
                     f"  for (int r = 0; r < n; r++) {{\n    t[i] = r;  // mine\n    {BARRIER}\n"
                     f"    out[i] += t[63 - i];\n    {BARRIER}\n  }}\n"),
    "braces": (f"  t[i] = i;\n  {BARRIER}\n  for (int s = 32; s > 0; s /= 2)\n    if (i < s) t[i] += t[i + s];\n",
               f"  t[i] = i;\n  {BARRIER}\n  for (int s = 32; s > 0; s /= 2) {{\n    if (i < s) t[i] += t[i + s];\n"
               f"    {BARRIER}\n  }}\n"),
    "hoist": (f"  if (i < n) {{\n    t[i] = i;\n    {BARRIER}\n    out[i] = t[0];\n  }}\n",
              f"  if (i < n) {{\n    t[i] = i;\n  }}\n  {BARRIER}\n  if (i < n) {{\n    out[i] = t[0];\n  }}\n"),
    "changing condition": (f"  if (a[i]) {{\n    a[i] = 0;\n    {BARRIER}\n    out[i] = 1;\n  }}\n",
                           f"  const bool taken = a[i];\n  if (taken) {{\n    a[i] = 0;\n  }}\n  {BARRIER}\n"
                           "  if (taken) {\n    out[i] = 1;\n  }\n"),
    "return": (f"  if (i >= n) return;\n  int x = a[i];\n  t[i] = x;\n  {BARRIER}\n  out[i] = t[0];\n",
               "  const bool active = !(i >= n);\n  int x = active ? a[i] : 0;\n  if (active)\n    t[i] = x;\n"
               f"  {BARRIER}\n  if (!active) return;\n  out[i] = t[0];\n"),
    "break": (f"  for (int r = 0; r < n; r++) {{\n    if (r > i) break;\n    {BARRIER}\n    out[i] = r;\n  }}\n",
              "  bool active = true;\n  for (int r = 0; r < n; r++) {\n    active = active && !(r > i);\n"
              f"    {BARRIER}\n    if (active)\n      out[i] = r;\n  }}\n"),
}


class Fixes(Case):
    def test_cures(self):
        for name, (before, after) in CURES.items():
            with self.subTest(name):
                file = self.write("k.cl", HEAD + before + "}\n")
                self.report("verified", "k.cl", *LAUNCH, "--arg", "n=50", "--cl-std", "CL2.0", "--fix")
                self.assertEqual(file.read_text(), HEAD + after + "}\n")

    def test_a_bounds_guard_uses_the_length_and_no_other_argument(self):
        source = "kernel void k(global int* a, int few, int n) {\n  int i = get_global_id(0);\n  a[i] = few;\n}\n"
        file = self.write("k.cl", source)
        self.report("defect", "k.cl", *LAUNCH, "--arg=few=3", "--arg=n=40", "--buffer=a=50", "--fix")
        self.report("verified", "k.cl", *LAUNCH, "--arg=few=3", "--arg=n=50", "--buffer=a=50", "--fix")
        self.assertEqual(file.read_text(), source.replace("  a[i]", "  if (i < n)\n    a[i]"))

    def test_what_would_not_be_proved_is_not_offered(self):
        for source, launch in [
            ("kernel void k(global float* a) { a[0] += 1; }", LAUNCH),
            ("kernel void k(global long* a) { a[0]++; }", LAUNCH),
            ("kernel void k(global int* a) { a[0] = a[0] - 1 - get_global_id(0) * a[0]; }", LAUNCH),
            (RACY.replace("local int tile[64]", "global int* tile = data + 999"), ("--num-groups=2", "--local-size=8")),
            (RACY.replace("  tile[lid]", "#ifdef OTHER\n  return;\n#endif\n  tile[lid]"), LAUNCH),
        ]:
            file = self.write("k.cl", source)
            self.assertNotIn("= fix", self.text("defect", "k.cl", *launch, "--fix"))
            self.assertEqual(file.read_text(), source)

    def test_what_would_be_proved_but_keep_the_mistake_is_not_offered(self):
        for about, body in {
            "an atomic adds twice where the last work-items are clamped": "a[min(i, n)] += 7;",
            "or where a stride is wrong": "for (int j = i; j < 200; j += n) a[j]++;",
            "a guard drops what does not fit": "t[i + n] = i;",
            "or hides a wrong index": "out[i] = t[a[i]];",
            "a work-item that has settled is needed again":
                f"t[i] = a[i]; {BARRIER}\nfor (int r = 0; r < n; r++) {{\nint x = t[i / 2];\nif (x >= t[i]) break;\n"
                f"{BARRIER}\nt[i] = x;\n{BARRIER}\n}}",
        }.items():
            with self.subTest(about):
                self.write("k.cl", HEAD + body + "\n}\n")
                self.assertNotIn("= fix", self.text("defect", "k.cl", *LAUNCH, "--arg", "n=50"))

    def test_only_fix_edits_and_it_keeps_every_other_byte(self):
        def saved(text):
            return b"\xef\xbb\xbf// caf\xe9\r\n" + text.rstrip().encode().replace(b"\n", b"\r\n")

        file = self.write("real/k.cl", saved(RACY + RACY.replace("reverse", "again")))
        file.chmod(0o640)
        (self.folder / "k.cl").symlink_to(file)
        self.assertIn("    +   barrier(CLK_LOCAL_MEM_FENCE);\n", self.text("defect", "k.cl", *LAUNCH))
        self.assertEqual(file.read_bytes(), saved(RACY + RACY.replace("reverse", "again")))
        self.assertIn("2 kernels fixed", self.text("verified", "k.cl", *LAUNCH, "--fix"))
        self.assertEqual(file.read_bytes(), saved(FIXED + FIXED.replace("reverse", "again")))
        self.assertEqual((file.stat().st_mode & 0o777, (self.folder / "k.cl").is_symlink()), (0o640, True))

    def test_a_suppressed_finding_is_left_alone(self):
        source = RACY.replace("lid];", "lid];  // clverify: allow(data-race)")
        file = self.write("k.cl", source)
        self.report("verified", "k.cl", *LAUNCH, "--check=data-race", "--fix")
        self.assertEqual(file.read_text(), source)

    def test_sarif_carries_the_fix(self):
        self.write("k.cl", RACY)
        results = json.loads(self.text("defect", "k.cl", *LAUNCH, "--format=sarif"))["runs"][0]["results"]
        self.assertEqual(results[-1]["fixes"][0]["artifactChanges"][0]["replacements"],
                         [{"deletedRegion": {"startLine": 5, "startColumn": 1, "endLine": 5, "endColumn": 1},
                           "insertedContent": {"text": f"  {BARRIER}\n"}}])


if __name__ == "__main__":
    unittest.main()
