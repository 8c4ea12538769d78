"""How long the HTML report of a long run takes to write and to open. Needs Chromium, as the tests do."""

import argparse
import asyncio
import random
import re
import sys
import tempfile
import time
from collections import Counter
from itertools import accumulate
from pathlib import Path
from statistics import median

from scale import measure

from steadyscore import Reply, Verdict, ascore_each

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))

from browser import Browser  # noqa: E402

CRITERIA = 16
CHARACTERS = 3600
OPENINGS = 3
LABELS = ["unfulfilled", "partially_fulfilled", "mostly_fulfilled", "fully_fulfilled"]


class Writer:
    """A judge and an author of random sentences. None repeats, which would flatter the page's size."""

    identity = "random"
    samples = False

    def __init__(self) -> None:
        self.chance = random.Random(0)
        prose = " ".join(page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/**/*.md")))
        counts = Counter(re.findall("[a-z]{2,}", prose))
        self.words, self.weights = list(counts), list(accumulate(counts.values()))

    def sentence(self) -> str:
        words = self.chance.choices(self.words, cum_weights=self.weights, k=self.chance.randint(8, 22))
        return " ".join(words).capitalize() + "."

    def document(self) -> str:
        text = ""
        while len(text) < CHARACTERS:
            text += self.sentence() + "\n\n"
        return text[:CHARACTERS]

    async def judge(self, request) -> Reply:
        def verdict() -> Verdict:
            cited = self.chance.sample(range(1, len(request.passages) + 1), 2)
            return Verdict(self.chance.choice(LABELS), tuple(cited), self.sentence())

        return Reply({question.id: verdict() for question in request.criteria})


async def save_run(rows: int, path: Path) -> None:
    writer = Writer()
    criteria = [writer.sentence() for _ in range(CRITERIA)]
    documents = ({"id": f"row-{number}", "text": writer.document()} for number in range(rows))
    async for _ in ascore_each(criteria, documents, judge=writer, out=path, cache=False):
        pass


def busy(browser: Browser) -> float:
    """CPU seconds of the page's main thread so far."""
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def use(page: Path, last: str) -> tuple[float, float, float]:
    """In a new browser: wall and CPU seconds until the filters work, and CPU seconds to find the last row."""
    with Browser() as browser:
        browser.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
        started = time.perf_counter()
        browser.visit(page)
        wall, opening = time.perf_counter() - started, busy(browser)
        browser.one("input").click()
        before = busy(browser)
        browser.execute_cdp_cmd("Input.insertText", {"text": last})
        browser.wait(lambda: browser.texts("article h2") == [last])
        return wall, opening, busy(browser) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[25, 1000, 10_000])
    print("| Rows | Run MB | Page MB | Write, CPU s | Write, peak MB | Open, wall s | Open, CPU s | Find, CPU s |")
    print("|---" * 8 + "|")
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as scratch:
            saved, page = Path(scratch, "run.jsonl"), Path(scratch, "run.html")
            asyncio.run(save_run(rows, saved))
            _, cpu, peak = measure([sys.executable, "-m", "steadyscore", "report", str(saved)], Path(scratch))
            times = map(median, zip(*(use(page, f"row-{rows - 1}") for _ in range(OPENINGS)), strict=True))
            sizes = " | ".join(f"{path.stat().st_size / 1e6:.1f}" for path in (saved, page))
            print(
                f"| {rows:,} | {sizes} | {cpu:.1f} | {peak:.0f} | {' | '.join(f'{t:.2f}' for t in times)} |", flush=True
            )


if __name__ == "__main__":
    main()
