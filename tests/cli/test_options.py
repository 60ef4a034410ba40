"""The command line: what each option does, and what a wrong one is told."""
import unittest

from harness import CLVERIFY, FIXED, LAUNCH, RACY, Case

STRIDED = "kernel void fill(global float4* out, int stride, uchar2 pair) { out[get_global_id(0) * stride] = pair.y; }\n"
REQUIRED = "kernel __attribute__((reqd_work_group_size(8, 8, 1))) void tiled(global int* out) {}\n"


class Options(Case):
    def setUp(self):
        super().setUp()
        self.write("racy.cl", RACY)
        self.write("fixed.cl", FIXED)
        self.write("fill.cl", STRIDED)

    def test_spellings_of_one_launch_agree(self):
        for words in (["--global-size", "128", "--local-size", "64"], ["--num_groups=2", "--local_size=[64]"],
                      ["--global_size=[0x80]", "--num-groups", "2"]):
            witness = self.report("defect", "racy.cl", *words)["findings"][0]["witness"]
            self.assertEqual((witness["global_size"], witness["local_size"]), ([128], [64]))

    def test_arguments_are_fixed(self):
        self.report("verified", "fill.cl", *LAUNCH, "--arg", "stride=-1", "--arg", "pair=1,255")
        report = self.report("defect", "fill.cl", *LAUNCH, "--arg", "stride=0", "--buffer", "out=0")
        self.assertEqual(report["findings"][0]["witness"]["args"]["stride"], 0)

    def test_buffers_count_elements(self):
        self.report("verified", "fill.cl", *LAUNCH, "--arg", "stride=1", "--buffer", "out=64")
        report = self.report("defect", "fill.cl", *LAUNCH, "--arg", "stride=1", "--buffer", "out=63")
        self.assertEqual([finding["kind"] for finding in report["findings"]], ["out-of-bounds"])

    def test_large_groups_are_allowed(self):
        self.report("verified", "fill.cl", "--local-size", "4096", "--num-groups", "2", "--arg", "stride=1")

    def test_kernel_and_check_narrow_the_run(self):
        self.write("both.cl", RACY + FIXED.replace("reverse", "safe"))
        self.report("defect", "both.cl", *LAUNCH)
        self.report("verified", "both.cl", *LAUNCH, "--kernel", "safe")
        self.assertEqual(self.report("verified", "fixed.cl", *LAUNCH, "--check", "deadlock", "-j1", "--check",
                                     "data-race")["checks"], {"data-race": "proved", "deadlock": "proved"})

    def test_syntax_only_does_not_check(self):
        self.report("accepted", "racy.cl", "--syntax-only")
        self.write("broken.cl", "kernel void k() {\n  int x = ;\n}\n")
        self.assertIn("broken.cl:2:", self.report("error", "broken.cl", "--syntax-only")["message"])

    def test_a_file_without_kernels_proves_nothing(self):
        self.write("helpers.cl", "int twice(int x) { return 2 * x; }\n")
        self.assertIn("no kernel", self.report("accepted", "helpers.cl")["message"])
        self.report("error", "helpers.cl", *LAUNCH)

    def test_mistakes_are_explained(self):
        self.write("tiled.cl", REQUIRED)
        self.write("host.c", "int main(void) { return 0; }\n")
        self.write("empty/notes.txt", "")
        for words, cause in [
            ("", "nothing to check"),
            ("missing.cl", "missing.cl: cannot read"),
            ("empty", "holds no .cl file"),
            ("racy.cl --frobnicate", "no option `--frobnicate`"),
            ("racy.cl --timeout", "--timeout"),
            ("racy.cl --timeout nan", "not a positive number"),
            ("racy.cl --jobs 0", "--jobs: `0` is not a whole number"),
            ("racy.cl --shard 3/2", "from 1 to 2"),
            ("racy.cl --check races", "`races` is none of data-race"),
            ("racy.cl --progress quick", "device, spec"),
            ("racy.cl --sub-group-size 24", "power of two"),
            ("racy.cl --local-size 1,1,1,1", "at most 3 dimensions"),
            ("racy.cl --global-size=-4", "not a whole number"),
            ("racy.cl --global-size 100 --local-size 64", "does not divide"),
            ("racy.cl --global-size 128 --local-size 64 --num-groups 3", "not 3 groups of 64"),
            ("racy.cl --num-groups 0x8000000000000000 --local-size 64", "64 bits"),
            ("racy.cl --kernel nope", "the kernels are: reverse"),
            ("racy.cl --arg n=1", "has no parameter `n`"),
            ("racy.cl --arg data=1", "`--buffer` gives a length"),
            ("racy.cl --buffer data=0xffffffffffffffff", "at most 256 GiB"),
            ("racy.cl -- 5", "no host file"),
            ("fill.cl --arg stride=2147483648", "not a value of type `int`"),
            ("fill.cl --arg pair=1,2,3", "does not hold 3 values"),
            ("fill.cl --buffer stride=4", "not a pointer"),
            ("tiled.cl --local-size 64", "requires the local size 8,8,1"),
            ("racy.cl host.c --local-size 64", "makes its own launches"),
        ]:
            with self.subTest(words):
                self.assertIn(cause, self.report("error", *words.split())["message"])

    def test_show_prints_the_flattened_ir(self):
        self.write("calls.cl", """\
typedef struct { int at; float weight; } Pair;
void set(Pair* pair, int at) { pair->at = at; pair->weight = 1; }
kernel void k(global float* out) {
  Pair a, b;
  set(&a, get_global_id(0));
  b = a;
  out[b.at] = b.weight;
}
""")
        text = self.shell(CLVERIFY, "show", "calls.cl")
        self.assertEqual([text.count(word) for word in ("allocate", "call", "load", "store")], [0, 0, 0, 1], text)

    def test_recursion_is_an_error(self):
        self.write("deep.cl", "int f(int n) { return n ? f(n - 1) : 0; }\nkernel void k(global int* a) { *a = f(*a); }")
        self.assertRegex(self.report("error", "deep.cl")["message"], "deep.cl:1:.*recurs")


if __name__ == "__main__":
    unittest.main()
