"""What the end-to-end tests share: a scratch folder, the program, and a few kernels."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CLVERIFY = Path(os.environ.get("CLVERIFY", ROOT / "build/clverify"))
LAUNCH = ("--global-size", "64", "--local-size", "64")
EXIT_CODES = {"verified": 0, "conditional": 0, "accepted": 0, "defect": 1, "error": 2, "inconclusive": 3}

needs_memory_limit = unittest.skipIf("CLVERIFY_SANITIZE" in os.environ, "a sanitized build has no memory limit")

RACY = """\
kernel void reverse(global int* data) {
  local int tile[64];
  int lid = get_local_id(0), gid = get_global_id(0);
  tile[lid] = data[gid];
  data[gid] = tile[63 - lid];
}
"""
FIXED = RACY.replace("  data[gid] =", "  barrier(CLK_LOCAL_MEM_FENCE);\n  data[gid] =")

# It takes as long as it is allowed to: no proof sees through the hash, and no run gets to its end.
ENDLESS = """\
kernel void endless(global ulong* out) {
  ulong x = get_global_id(0);
  for (ulong i = 0; i < 1000000000000UL; i++) x = x * x * 6364136223846793005UL + (x >> 7) + i;
  out[x] = get_global_id(0);
}
"""


class Case(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name) / "work"
        self.folder.mkdir()
        self.cache = Path(scratch.name) / "cache"
        self.env = dict(os.environ, XDG_CACHE_HOME=str(self.cache), TERM="xterm", NO_COLOR="",
                        PATH=f"{CLVERIFY.parent}:{os.environ['PATH']}")

    def write(self, name: str, text: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def shell(self, *words: str | Path, status: int | None = 0) -> str:
        """Runs a command in the scratch folder, and returns all that it printed."""
        done = subprocess.run(words, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=300)
        output = done.stdout.decode()
        self.assertNotIn("a bug in clverify", output)
        if status is not None:
            self.assertEqual(done.returncode, status, output)
        return output

    def text(self, verdict: str, *words: str) -> str:
        return self.shell(CLVERIFY, *words, status=EXIT_CODES[verdict])

    def report(self, verdict: str, *words: str) -> Any:
        report = json.loads(self.text(verdict, "--format", "json", *words))
        self.assertEqual(report["verdict"], verdict, report)
        return report
