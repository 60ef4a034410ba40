"""The packages and what they plug into, outside the checkout."""
import json
import re
import shutil
import unittest

from harness import CLVERIFY, FIXED, LAUNCH, RACY, ROOT, Case

BUILD = CLVERIFY.parent
PROJECT = """\
cmake_minimum_required(VERSION 3.16)
project(kernels NONE)
enable_testing()
find_package(clverify 0.1 REQUIRED)
clverify_add_test(NAME good SOURCES fixed.cl OPTIONS --global-size 64 --local-size 64)
clverify_add_test(NAME bad SOURCES racy.cl)
"""


class Installed(Case):
    def setUp(self):
        super().setUp()
        self.write("racy.cl", RACY)
        self.write("fixed.cl", FIXED)

    def check_program(self, program):
        self.assertIn("verified", self.shell(program, "fixed.cl", *LAUNCH))
        self.assertIn("data-race", self.shell(program, "racy.cl", *LAUNCH, "--witness-dir", "out", status=1))
        replay = json.loads(self.shell(program, "replay", "out/reverse-1.json", "--format", "json", status=None))
        self.assertEqual(replay["outcome"], "reproduced")

    def package(self, generator, pattern):
        self.shell("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.folder / "packages")
        return next((self.folder / "packages").glob(pattern))

    def test_install_serves_cmake_projects(self):
        self.shell("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        self.write("CMakeLists.txt", PROJECT)
        self.shell("cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        self.shell("ctest", "--test-dir", "build", "--no-tests=error", "-R", "good")
        self.assertIn("data-race", self.shell("ctest", "--test-dir", "build", "-R", "bad", "-V", status=8))

    def test_deb(self):
        package = self.package("DEB", "*.deb")
        self.assertRegex(self.shell("dpkg-deb", "--field", package, "Depends"), "libz3-4.*libc6")
        self.shell("dpkg-deb", "--extract", package, "root")
        self.assertTrue((self.folder / "root/usr/share/man/man1/clverify.1").exists())
        self.assertEqual(list(self.folder.glob("root/**/libz3.so*")), [])
        self.check_program(self.folder / "root/usr/bin/clverify")

    def test_archive_carries_its_libraries(self):
        shutil.unpack_archive(self.package("TGZ", "*.tar.gz"), self.folder / "any where")
        program = next(self.folder.glob("any where/*/bin/clverify"))
        borrowed = re.findall(r"(\S+)\.so\S* => (?!.*any where)", self.shell("ldd", program))
        self.assertLessEqual(set(borrowed), {"libc", "libm", "libgcc_s", "libstdc++", "libOpenCL"})
        self.assertTrue((program.parent / "../lib/clverify/libz3.so.4").exists())
        self.check_program(program)


class Manual(Case):
    def test_the_page_and_the_usage_doc_have_every_option(self):
        self.write("clverify.1", self.shell(CLVERIFY, "manual"))
        self.assertEqual(self.shell("groff", "-man", "-ww", "-z", "-Tutf8", "clverify.1"), "")
        page = self.shell("groff", "-man", "-Tascii", "-P-cbou", "clverify.1")
        usage = (ROOT / "docs/usage.md").read_text()
        for option in set(re.findall(r"^  (?:-\w,)?(--?[\w-]+)", self.shell(CLVERIFY, "--help"), re.M)):
            self.assertIn(option, usage)
            self.assertIn(option, page + "--help --version")

    def test_bash_completes(self):
        script = ('source <(clverify completions bash); COMP_WORDS=(clverify "$@"); COMP_CWORD=$#; '
                  '_clverify clverify "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"')
        for words, offer in ((["--wit"], "--witness-dir"), (["--format", "s"], "sarif"), (["sh"], "show"),
                             (["--check", "dead"], "deadlock"), (["show", "--wit"], "")):
            self.assertEqual(self.shell("bash", "-c", script, "bash", *words).strip(), offer)


class PreCommit(Case):
    def git(self, *words, status=0):
        return self.shell("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *words, status=status)

    def set_up_repository(self, hook):
        self.env = {name: value for name, value in self.env.items() if not name.startswith("GIT_")}
        self.env.update(GIT_CONFIG_GLOBAL="/dev/null", GIT_CONFIG_NOSYSTEM="1")
        self.write("hooks/.pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
        for words in (["init"], ["add", "."], ["commit", "-m", "Hooks"], ["tag", "v1"]):
            self.git("-C", "hooks", *words)
        config = f"repos:\n- repo: {self.folder}/hooks\n  rev: v1\n  hooks:\n  - id: {hook}\n"
        self.folder /= "project"
        self.write(".pre-commit-config.yaml", config)
        self.git("init")
        self.shell("pre-commit", "install")

    def commit(self, name, text, status):
        self.write(name, text)
        self.git("add", ".")
        return self.git("commit", "-m", "Change", status=status)

    def test_it_blocks_a_race_and_lets_the_fix_through(self):
        self.set_up_repository("clverify")
        self.assertIn("error[data-race]", self.commit("my kernel.cl", RACY, status=1))
        self.assertIn("Passed", self.commit("my kernel.cl", FIXED, status=0))

    def test_the_other_hook_notices_a_header(self):
        self.set_up_repository("clverify-all")
        self.write("sync.h", "#define SYNC barrier(CLK_LOCAL_MEM_FENCE)\n")
        self.commit("k.cl", '#include "sync.h"\n' + FIXED.replace("barrier(CLK_LOCAL_MEM_FENCE)", "SYNC"), status=0)
        self.assertIn("error[data-race]", self.commit("sync.h", "#define SYNC\n", status=1))


if __name__ == "__main__":
    unittest.main()
