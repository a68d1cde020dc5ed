"""Opens reports in Chromium, chooses every row and option, and reads what is drawn."""
import html
import json
import os
import re
import subprocess
import unittest
from typing import Any

from harness import AWKWARD, CLRUN, KERNELS, Case

LISTEN = """<script>
const problems = [];
addEventListener("error", (event) => problems.push(event.message));
addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));
</script>"""

EXPLORE = """<script>
(async () => {
  const views = [], all = (selector) => [...document.querySelectorAll(selector)];
  const look = async () => {
    await null;
    const charts = all("canvas").map((canvas) => Chart.getChart(canvas).data.datasets.map((set) => set.data));
    views.push({text: document.body.innerText, culprit: all(".culprit .code")[0]?.innerText, charts});
  };
  await look();
  for (let i = 0; i < all("tr[tabindex]").length; ++i) await look(all("tr[tabindex]")[i].click());
  for (let i = all("select").length; i-- > 0;) {
    for (let option = all("select")[i].length; option-- > 0;)
      await look(Object.assign(all("select")[i], {selectedIndex: option}).onchange());
  }
  document.body.textContent = JSON.stringify({problems, views, images: all("img").length});
})();
</script>"""


class Browser(Case):
    def views(self, source: str) -> list[Any]:
        """What the page shows at first, and after each choice."""
        self.warpsim("report", source, "--out", "page.html")
        page = self.read("page.html")
        page = page.replace("<body>", "<body>" + LISTEN).replace("</body>", EXPLORE + "</body>")
        self.write("page.html", page)
        command = ["chromium", "--headless", "--disable-gpu", "--no-first-run",
                   "--disable-background-networking", f"--user-data-dir={self.folder}/browser",
                   *(["--no-sandbox"] if os.geteuid() == 0 else []),
                   "--dump-dom", f"file://{self.folder}/page.html"]
        dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
        found = re.search(r"<body>(\{.*\})\s*</body>", dom, re.DOTALL)
        assert found, "the page's scripts did not reach their end"
        result = json.loads(html.unescape(found[1]))
        self.assertEqual((result["problems"], result["images"]), ([], 0))
        for view in result["views"]:
            self.assertNotRegex(view["text"], r"NaN|undefined|Infinity|null|\[object")
        return list(result["views"])

    def test_run(self) -> None:
        self.write("kernels.cl", KERNELS.replace("= value;", f"= value;  // {AWKWARD}"))
        self.warpsim("run", "--gpu", "small", "--stats", "s", "--", CLRUN, "kernels.cl")
        views = self.views("s")
        culprits = "\n".join(view["culprit"] for view in views)
        self.assertRegex(culprits, r"tile\[x \* 32 \+ i\];\s+▲ Bank conflicts: .* 32 passes .* where 1 ")
        self.assertRegex(culprits, re.escape(AWKWARD) + r"\s+▲ Uncoalesced .* 32 sectors .* where 4 ")
        self.assertIn("at = a[at]", culprits)
        for heading in "Kernels by time", "Stalls", "Occupancy", "Memory traffic", "Roofline", "Activity":
            self.assertIn(heading, views[0]["text"])
        self.assertEqual(len(views[0]["charts"]), 2)

    def test_runs_without_time_or_profile(self) -> None:
        for option, words in ("--mode=functional", "doesn't model time"), ("--no-profile", "no profile here"):
            self.warpsim("run", "--gpu", "small", option, "--stats", "s", "--", CLRUN, "kernels.cl")
            self.assertIn(words, self.views("s")[0]["text"])

    def test_sweep_with_a_failed_application(self) -> None:
        self.write("s.toml", f'gpu = small\n[vary]\ncore.count = 1, 4\nl1.ways = 2, 8\n'
                             f'[app]\ngood = {CLRUN} kernels.cl\n"<img src=x>" = false\n')
        self.warpsim("sweep", "s.toml", "--out", "out", status=1)
        time = {(cores, ways): sum(int(row["time_ns"] or 0) for row in self.rows("out")
                                   if (row["core.count"], row["l1.ways"]) == (cores, ways))
                for cores in "14" for ways in "28"}
        first = self.views("out")[0]
        speed_up = time["1", "2"] / time["4", "8"]
        for words in "4 of 8 points did not succeed", "<img src=x>", f"{speed_up:.2f}×":
            self.assertIn(words, first["text"])
        mean, two_ways, eight_ways = first["charts"][0]
        self.assertAlmostEqual(eight_ways[1], time["1", "8"] / time["4", "8"])
        self.assertAlmostEqual(mean[1] ** 2, two_ways[1] * eight_ways[1])


if __name__ == "__main__":
    unittest.main()
