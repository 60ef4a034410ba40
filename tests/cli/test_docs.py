"""Runs the commands that the README, the lessons and docs/findings.md print."""
import json
import re
import shutil
import subprocess
import unittest

from harness import CLVERIFY, EXIT_CODES, ROOT, Case


def blocks(markdown, language):
    return re.findall(rf"^```{language}\n(.*?)^```", markdown, re.M | re.S)


def commands(markdown):
    """Each command of the `console` blocks, with the output under it."""
    return [entry.split("\n", 1) for block in blocks(markdown, "console")
            for entry in re.split(r"^\$ ", block, flags=re.M)[1:]]


class Pages(Case):
    def run_page(self, page, folder):
        for command, shown in commands(page.read_text()):
            with self.subTest(page=str(page.relative_to(ROOT)), command=command):
                self.check_command(command, shown, folder)

    def check_command(self, command, shown, folder):
        done = subprocess.run(["bash", "-c", command], cwd=folder, env=self.env, text=True, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        pattern = "".join(".*" if line == "...\n" else ".*".join(map(re.escape, line.split("...")))
                          for line in shown.splitlines(keepends=True))
        self.assertTrue(re.fullmatch(pattern, done.stdout, re.S), done.stdout)
        verdict = re.search(rf"^({'|'.join(EXIT_CODES)}): .*\n\Z", done.stdout, re.M)
        if verdict:
            self.assertEqual(done.returncode, EXIT_CODES[verdict[1]])
        else:
            self.assertIn(done.returncode, (0, 1) if "clverify" in command else (0,), done.stdout)

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        (self.folder / "build").symlink_to(CLVERIFY.parent)

    def test_lessons(self):
        pages = sorted(ROOT.glob("examples/*/README.md"))
        self.assertEqual(len(pages), 10)
        for page in pages:
            self.run_page(page, self.folder / page.parent.relative_to(ROOT))

    def test_readme_and_teaching_guide(self):
        # These scripts are what built the program and started this test.
        for script in ("scripts/build", "scripts/test"):
            self.write(script, "#!/bin/sh\n").chmod(0o755)
        for name in ("README.md", "docs/teaching.md"):
            self.assertTrue(commands((ROOT / name).read_text()), name)
            self.run_page(ROOT / name, self.folder)


class Findings(Case):
    def kinds_found(self, command):
        report = json.loads(self.shell(*command.split(), "--format=json", status=None))
        return report["verdict"], {finding["kind"] for finding in report["findings"]}

    def test_each_example_has_its_finding_and_each_cure_works(self):
        sections = re.split(r"^## ", (ROOT / "docs/findings.md").read_text(), flags=re.M)[1:]
        kinds = [line.split()[0] for line in self.shell(CLVERIFY, "explain").splitlines()]
        self.assertEqual([section.split()[0] for section in sections], kinds)
        for kind, section in zip(kinds, sections):
            with self.subTest(kind):
                (program,), (diff,), ((command, _),) = blocks(section, "c"), blocks(section, "diff"), commands(section)
                self.assertIn(f"    $ {command}\n", self.shell(CLVERIFY, "explain", kind))
                self.write(program.split()[1], program)
                self.assertIn(kind, self.kinds_found(command)[1])
                old, new = ("".join(re.findall(rf"^[{sign}](.*\n)", diff, re.M)) for sign in "-+")
                self.write(program.split()[1], program.replace(old, new))
                verdict, left = self.kinds_found(command)
                self.assertEqual((verdict, kind in left), ("verified", False))


if __name__ == "__main__":
    unittest.main()
