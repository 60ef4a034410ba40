"""Files that earlier releases wrote still open whole."""
import json
import shutil
import unittest

from harness import CLVERIFY, FIXED, ROOT, Case

LAUNCH = ("racy.cl", "-D", "SCALE=3", "--global-size", "8,2", "--local-size", "4,1")


class Version1(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/stored/version-1", self.folder, dirs_exist_ok=True)

    def test_a_witness_replays_without_its_sources(self):
        """The race needs the stored header, option, vector argument and buffer contents."""
        (self.folder / "racy.cl").unlink()
        (self.folder / "key.h").unlink()
        answer = json.loads(self.shell(CLVERIFY, "replay", "witness.json", "--format=json", "--device", "Portable"))
        self.assertEqual((answer["outcome"], answer["kind"], answer["result_changed"]),
                         ("reproduced", "data-race", True))
        self.assertEqual({(place["file"], place["line"]) for place in answer["locations"]}, {("racy.cl", 5)})
        self.assertIn("work-item (1,0) of group (0,0) wrote `out[0]`", "\n".join(answer["evidence"]))

    def test_traces_keep_their_verdicts(self):
        self.report("verified", "values.trace")
        race, = (finding for finding in self.report("defect", "race.trace")["findings"] if finding["kind"] != "leak")
        self.assertEqual((race["kind"], {place["line"] for place in race["locations"]}), ("host-race", {21, 24}))

    def test_a_baseline_suppresses_its_findings_and_survives_a_rewrite(self):
        report = json.loads(self.shell(CLVERIFY, *LAUNCH, "--baseline=baseline.json", "--format=json", status=None))
        self.assertEqual([finding for finding in report["findings"] if finding["severity"] == "error"], [])
        self.assertEqual(sorted(finding["kind"] for finding in report["suppressed"]),
                         ["barrier-divergence", "data-race"])
        before = json.loads((self.folder / "baseline.json").read_text())["findings"]
        self.write("other.cl", FIXED)
        self.report("verified", "other.cl", "--global-size=64", "--local-size=64", "--write-baseline=baseline.json")
        self.assertEqual(json.loads((self.folder / "baseline.json").read_text())["findings"], before)


if __name__ == "__main__":
    unittest.main()
