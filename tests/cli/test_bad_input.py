"""Absurd input gets a clear answer within the limits, and harmless differences between files change nothing."""
import codecs
import json
import os
import shutil
import unittest

from harness import CLVERIFY, FIXED, LAUNCH, RACY, ROOT, Case, needs_memory_limit

DEEP = 20_000


def kernel(body, before=""):
    return f"{before}\nkernel void k(global int* p, int n) {{ int i = get_global_id(0);\n{body}\n}}\n"


def host(body):
    return f"#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char** argv) {{\n{body}\n}}\n"


def chain(first, link, length):
    return "\n".join([first, *(link.format(this=number + 1, last=number) for number in range(length))])


class Limits(Case):
    def answer(self, verdict, cause, name, text, *words):
        self.write(name, text)
        self.assertIn(cause, self.report(verdict, name, "--timeout=60", "--memory-limit=1024", *words)["message"])

    def test_every_construct_has_a_limit_of_nesting(self):
        for before, opening, inner, closing, after in [
            ("n = ", "(", "1", ")", ";"), ("", "{", "", "}", ""), ("", "if (n) ", ";", "", ""),
            ("", "if (n); else ", ";", "", ""), ("", "while (n) ", ";", "", ""), ("", "for (;;) ", ";", "", ""),
            ("", "do ", ";", " while (n);", ""), ("", "switch (n) { case 1: ", ";", "}", ""), ("", "a: ", ";", "", ""),
            ("", "n ? 1 : ", "0", "", ";"), ("", "n ? ", "1", " : 0", ";"), ("", "n = ", "1", "", ";"),
            ("", "(int)", "n", "", ";"), ("", "!", "n", "", ";"), ("", "sizeof ", "n", "", ";"),
            ("", "p[", "0", "]", ";"), ("", "abs(", "n", ")", ";"), ("", "({", "1", ";})", ";"),
            ("", "(int2)(", "1", ")", ";"), ("", "_Generic(n, int: ", "1", ")", ";"), ("int2 v; v", "", "", ".yx", ";"),
            ("int a = ", "{", "1", "}", ";"), ("int ", "(", "a", ")", ";"), ("int a", "", "", "[1]", ";"),
            ("int ", "*", "a", "", ";"), ("", "struct { ", "int a;", "} a;", ""), ("", "typeof(", "int", ")", " a;"),
            ("int f(", "int (", "int", ")", ");"), ("#if ", "(", "1", ")", "\n#endif"),
            ("#if ", "-", "1", "", "\n#endif"), ("#if ", "0 ? 0 : ", "1", "", "\n#endif"),
            ("#define F(x) x\n", "F(", "1", ")", ";"),
        ]:
            with self.subTest(before + opening + closing):
                text = kernel(before + f"{opening} " * DEEP + inner + closing * DEEP + after)
                self.answer("error", "limit", "k.cl", text)

    def test_what_doubles_at_each_step(self):
        for number in range(40):
            self.write(f"{number + 1}.h", f'#include "{number}.h"\n' * 2)
        self.write("0.h", "")
        doubled = "D(" * 60 + "n" + ")" * 60
        macros = chain("#define M0", "#define M{this} M{last} M{last}", 60)
        for cause, text in [("1000000 times", kernel("M60", macros)),
                            ("1000000 tokens", kernel(doubled, "#define D(x) x x")),
                            ("16 MiB", kernel(doubled, "#define C(x) x##x\n#define D(x) C(x)")),
                            ("16 MiB", kernel(doubled, "#define C(x) #x\n#define D(x) C(x)")),
                            ("100000 includes", '#include "40.h"\n'),
                            ("includes nest", "#include __FILE__\n" * 2)]:
            with self.subTest(cause):
                self.answer("error", cause, "k.cl", text)
        calls = chain("void f0() {}", "void f{this}() {{ f{last}(); f{last}(); }}", 60)
        self.answer("inconclusive", "1000000 instructions", "k.cl", kernel("f60();", calls))

    def test_files_that_are_not_text(self):
        for cause, content in [("binary", b"\x7fELF\2\1\1\0"), ("stray", bytes(range(1, 256))),
                               ("UTF-16", FIXED.encode("utf-16")), ("UTF-16", FIXED.encode("utf-16-le"))]:
            self.answer("error", cause, "k.cl", content)
        self.answer("error", "cannot find", "k.cl", '#include "/dev/zero"\n')
        os.mkfifo(self.folder / "pipe.cl")
        self.assertIn("not a regular file", self.report("error", "pipe.cl")["message"])

    def test_huge_arrays(self):
        self.answer("verified", "", "k.cl", kernel("int a[1L << 33] = {1}; p[i] = a[n & 7];"), *LAUNCH)
        table = "constant int a[1L << 33] = {[1L << 32] = 2};"
        self.answer("defect", "", "k.cl", kernel("p[a[i]] = i;", table), *LAUNCH)
        self.answer("error", "64 GiB", "k.cl", kernel("int a[1L << 62];"))

    def test_absurd_launches(self):
        lock = kernel("while (atomic_xchg(p, 1)); p[1]++; atomic_xchg(p, 0);")
        cube = ",".join([str(2**32)] * 3)
        self.answer("defect", "", "k.cl", lock, f"--global-size={2**64 - 1}", "--local-size=1")
        self.answer("error", "64 bits", "k.cl", lock, f"--local-size={cube}")
        self.answer("error", "64 bits", "k.cl", lock, f"--num-groups={cube}", "--local-size=2,2,2")

    def test_endless_programs(self):
        self.answer("inconclusive", "never ends", "host.c", host('for (;;) puts("again");'))
        self.answer("inconclusive", "calls nest", "host.c", host("return main(argc, argv) + 1;"))
        self.answer("inconclusive", "spawns more", "a.cvl", "void f() { $spawn f(); $spawn f(); } int main() { f(); }")
        self.answer("inconclusive", "time limit", "host.c", host('for (;;) fopen("log", "w");'), "--timeout=0.3")

    @needs_memory_limit
    def test_a_host_that_allocates_for_ever(self):
        self.answer("inconclusive", "memory limit", "host.c", host("for (;;) malloc(1000);"), "--memory-limit=100")

    def test_json_and_toml(self):
        self.write("host.c", "#include <CL/cl.h>\nint main() { cl_uint count; clGetPlatformIDs(0, 0, &count); }")
        for words in (("host.c", "--baseline"), ("host.c", "-p"), ("host.c", "--device-profile"), ("replay",)):
            for cause, content in [("a.json:2:64: .* the limit is 64", '{"a":\n' + "[" * DEEP + "]" * DEEP + "}"),
                                   ("a.json:2:3: .* unexpected ','", '{"a":\n  ,}'),
                                   ("UTF-16", "{}".encode("utf-16"))]:
                self.write("a.json", content)
                self.assertRegex(self.shell(CLVERIFY, *words, "a.json", status=2), cause)
        for cause, content in [("limit of 512 KiB", "a." * 300_000 + "a = 1"), ("no key `a`", "a." * 260_000 + "a = 1"),
                               ("nested value depth", "a = " + "[" * DEEP), ("NUL", r'includes = "a\u0000b"'),
                               ("not UTF-8", b'exclude = "caf\xe9"')]:
            self.write("a.toml", content)
            self.assertIn(cause, self.report("error", "host.c", "--config", "a.toml")["message"])


def essence(report):
    return report["verdict"], report["checks"], [
        (finding["kind"], finding["message"], [(place["line"], place["column"]) for place in finding["locations"]])
        for finding in report["findings"]]


class Harmless(Case):
    def test_as_windows_saves_kernels_hosts_and_programs(self):
        for case in ("core/reduction-missing-barrier", "hosts/tile-define-differs-from-local-size", "cvl/lost-update"):
            shutil.copytree(ROOT / "tests/cases" / case, self.folder, dirs_exist_ok=True)
            words = json.loads((self.folder / "case.json").read_text())["runs"][0]["args"]
            expected = essence(self.report("defect", *words))
            for source in (*self.folder.glob("*.c*"), *self.folder.glob("*.h")):
                source.write_bytes(codecs.BOM_UTF8 + source.read_bytes().replace(b"\n", b"\r\n") + b"// Jos\xe9")
            self.assertEqual(essence(self.report("defect", *words)), expected)

    def test_as_windows_saves_a_configuration_and_a_trace(self):
        self.write("k.cl", RACY)
        self.write(".clverify.toml", b"# Jos\xe9\r\nexclude = 'k.cl'\r\n")
        self.report("accepted", "k.cl")
        trace = (ROOT / "tests/stored/version-1/values.trace").read_bytes()
        self.write("run.trace", codecs.BOM_UTF8 + trace.replace(b"\n", b"\r\n"))
        self.report("verified", "run.trace")

    def test_odd_file_names(self):
        self.write("plain.cl", RACY)
        expected = essence(self.report("defect", "plain.cl", *LAUNCH))
        for name in ("a b", "-x", "[a,b]", "it's \"q\"", "$(x);&", "{}%s", "a\\b", "a\nb", "*?", "日本", "caf\udce9",
                     "a=b", "x" * 250):
            with self.subTest(name):
                path = f"./{name}/{name}.cl"
                self.write(path, RACY.replace("63", "LAST").replace("kernel ", '#include "last.h"\nkernel ', 1))
                self.write(f"{name}/last.h", "#define LAST 63\n")
                self.assertEqual(self.report("defect", path, *LAUNCH)["checks"], expected[1])
                self.write(path, RACY)
                self.assertEqual(essence(self.report("defect", path, *LAUNCH, "--witness-dir", f"./{name}")), expected)
                self.report("verified", path, *LAUNCH, "--check=data-race", "--write-baseline", f"./{name}/base")
                self.report("verified", f"./{name}", *LAUNCH, "--check=data-race", "--baseline", f"./{name}/base")
                self.report("verified", path, *LAUNCH, "--fix")

    def test_links_that_lead_nowhere_do_not_stop_a_folder(self):
        self.write("k.cl", FIXED)
        (self.folder / "loop.cl").symlink_to("loop.cl")
        (self.folder / "gone.cl").symlink_to("missing")
        self.report("verified", ".", *LAUNCH)

    def test_every_name_of_a_cpp_host(self):
        for extension in ("cpp", "cc", "cxx", "c++", "C"):
            self.write(f"host.{extension}", "int main() { delete new int; }")
            self.report("verified", f"host.{extension}")


if __name__ == "__main__":
    unittest.main()
