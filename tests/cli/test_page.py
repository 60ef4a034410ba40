"""The HTML page, in a real browser."""
import os
import shutil
import unittest

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from harness import FIXED, LAUNCH, RACY, ROOT, Case


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "window-size=1280,900"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page(Case):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, verdict, *words):
        page = self.write("page.html", self.text(verdict, *words, "--format=html"))
        self.browser.get(page.as_uri())
        return page

    def open_lesson(self, name, *words):
        self.open("defect", str(ROOT / "examples" / name / "bug.cl"), *words)

    def shown(self, selector):
        return [each.text for each in self.browser.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()]

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def walk(self):
        """The first line of each step, forwards; backwards must give the same."""
        def current():
            return self.shown(".step.current")[0].lstrip("○■◆‖✓✕•\n").splitlines()[0]

        steps = []
        self.press(Keys.HOME)
        for _ in range(int(self.shown(".count")[0].split()[-1])):
            steps.append(current())
            self.press(Keys.ARROW_RIGHT)
        for step in reversed(steps):
            self.assertEqual(current(), step)
            self.press(Keys.ARROW_LEFT)
        return steps

    def test_a_race_in_both_orders(self):
        self.open_lesson("01-lost-update", "--global-size=2", "--local-size=2")
        for result, reads in (("2", "01"), ("1", "00")):
            self.assertEqual([step for step in self.walk() if "from count" in step],
                             [f"reads {value} from count[0]" for value in reads])
            self.press(Keys.END)
            self.assertEqual(self.shown(".results td.current"), [result])
            self.assertIn(f"count[0]\n{result}", self.shown(".cell"))
            self.press("f")

    def test_a_divergence(self):
        self.open_lesson("03-divergence", "--global-size=16", "--local-size=8", "--arg=n=13")
        self.assertIn("barrier(CLK_LOCAL_MEM_FENCE);", self.shown(".line.current")[0])
        steps = self.walk()
        self.assertIn("returns", steps)
        self.assertRegex(steps[-1], "waits in vain: .* has finished")

    def test_a_deadlock_with_its_cycle(self):
        self.open_lesson("07-lock-order", "--num-groups=2", "--local-size=1")
        self.assertGreaterEqual(len(self.walk()), 4)
        self.assertEqual(len(self.shown(".waits .arrow")), 2)
        self.press(Keys.END)
        self.assertEqual(self.shown(".cell output"), ["1", "1"])

    def test_a_deadlock_says_who_is_not_resident(self):
        self.open_lesson("08-global-barrier", "--num-groups=3", "--local-size=1", "--resident-groups=2")
        self.assertIn("not resident", self.shown(".waits .absent")[0])

    def test_a_proof_has_a_picture_even_with_an_open_launch(self):
        self.write("k.cl", FIXED)
        self.open("conditional", "k.cl")
        charts = self.browser.find_elements(By.CSS_SELECTOR, ".picture svg")
        self.assertEqual([chart.get_attribute("aria-label") for chart in charts], ["64 accesses"] * 4)

    def test_source_text_stays_text(self):
        markup = '</script><img src=x onerror="document.title=1"> &amp; `'
        self.write('"><i>.cl', RACY.replace("lid];", f"lid];  // {markup}"))
        self.open("defect", '"><i>.cl', *LAUNCH)
        self.assertTrue(any(markup in line for line in self.shown(".line")))
        self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, "img, i"), [])
        self.assertEqual(len(self.shown(".line.current")), 1)

    def test_a_huge_launch_gives_a_small_page(self):
        for verdict, source in (("defect", RACY), ("verified", FIXED)):
            self.write("k.cl", source)
            page = self.open(verdict, "k.cl", "--global-size=16777216", "--local-size=64")
            self.assertLess(page.stat().st_size, 100_000)
            self.assertTrue(self.shown(".results, .picture"))


if __name__ == "__main__":
    unittest.main()
