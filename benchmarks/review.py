"""The latency of a click on the review page, by the size of the run and of the answers file. Needs Chromium."""

import argparse
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from steadyscore import Verdict, load_run, review, score_many
from steadyscore.core.answers import compute_answer_hash

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from browser import Browser
from support import ScriptedJudge

CRITERIA = [{"id": f"c{index}", "text": f"Has skill {index}."} for index in range(5)]
LABELS = ["unfulfilled", "partially_fulfilled", "mostly_fulfilled", "fully_fulfilled"]
ROUND_COUNT = 3
CLICKS_PER_ROUND = 15

# Milliseconds from the click until the page has the server's reply and is laid out.
MEASURE_CLICK = """
const done = arguments[0], articles = document.getElementById("articles"), started = performance.now();
new MutationObserver((_, observer) => {
  if (articles.ariaBusy === "true") return;
  observer.disconnect();
  document.body.getBoundingClientRect();
  done([performance.now() - started, document.getElementById("error").textContent]);
}).observe(articles, {attributes: true});
articles.querySelector('.current [aria-pressed="false"]').click();
"""


def write_inputs(directory: Path, row_count: int) -> tuple[Path, dict[str, Path]]:
    """Return a saved run, a path without answers, and a file with an answer for every row."""
    generator, run_path = random.Random(0), directory / "run.jsonl"
    judge = ScriptedJudge(lambda *_: Verdict(generator.choice(LABELS), (1,), "It says so."))
    rows = [{"id": f"row-{index}", "text": f"This is reply {index}. It is short."} for index in range(row_count)]
    score_many({"criteria": CRITERIA}, rows, judge=judge, out=run_path, cache=False)
    with (directory / "full.yaml").open("w") as file:
        for result in load_run(run_path):
            answer_hash = compute_answer_hash(result.document, result.criteria[1].criterion)
            file.write(f"{result.id}:\n  c1: {{answer: yes, note: Checked., hash: {answer_hash}}}\n")
    return run_path, {"none": directory / "empty.yaml", "one a row": directory / "full.yaml"}


def measure_clicks(browser: Browser, url: str) -> list[float]:
    browser.get(url)
    browser.wait(lambda: browser.find_elements("css selector", '#articles[aria-busy="false"]'))
    latencies, errors = zip(
        *(browser.execute_async_script(MEASURE_CLICK) for _ in range(CLICKS_PER_ROUND)), strict=True
    )
    assert not any(errors), errors
    return list(latencies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100, 10_000])
    with ExitStack() as stack:
        setups = []
        for row_count in parser.parse_args().rows:
            run_path, answer_paths = write_inputs(Path(stack.enter_context(tempfile.TemporaryDirectory())), row_count)
            for name, path in answer_paths.items():
                started = time.process_time()
                server = stack.enter_context(review(run_path, answers=path))
                setups.append((f"{row_count:,} | {name} | {time.process_time() - started:.1f}", server.url, []))
        browser = stack.enter_context(Browser())
        for _ in range(ROUND_COUNT):  # interleaved, so that a change in the machine's load affects every setup
            for _, url, latencies in setups:
                latencies += measure_clicks(browser, url)
    print("| Rows | Answers | Start, CPU s | Click, median ms | Ratio to the first |\n|---|---|---|---|---|")
    for description, _, latencies in setups:
        print(f"| {description} | {median(latencies):.1f} | {median(latencies) / median(setups[0][2]):.2f} |")


if __name__ == "__main__":
    main()
