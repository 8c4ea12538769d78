"""Whole commands with the embedded judge, at one size and at ten times that: CPU time and peak memory."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))

from sample_files import draw_text, write_pdf  # noqa: E402

JOB, CV = ROOT / "examples/fit/job.md", ROOT / "examples/fit/cv-eligible.md"
DEEDS = ["Built", "Audited", "Moved", "Tested", "Documented", "Repaired", "Planned", "Priced", "Monitored", "Retired"]
THINGS = ["billing service", "stock ledger", "mobile app", "search index", "data pipeline", "help desk", "warehouse"]
PLACES = ["Leeds", "Porto", "Graz", "Lyon", "Turku", "Ghent", "Basel", "Cork"]


def sentences(count, seed=0):
    pick = random.Random(seed)
    return [
        f"{pick.choice(DEEDS)} the {pick.choice(THINGS)} in {pick.choice(PLACES)} for {10 + number} customers."
        for number in range(count)
    ]


def saved(path, lines):
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def pages(folder, size):
    lines = iter(sentences(40 * size))
    return [
        "fit",
        JOB,
        write_pdf(folder / "cv.pdf", [[draw_text(next(lines), 720 - 16 * n) for n in range(40)] for _ in range(size)]),
    ]


def criteria(folder, size):
    return ["score", saved(folder / "rubric.json", [json.dumps({"criteria": sentences(size)})]), CV]


def cvs(folder, size):
    for number in range(size):
        # Every sentence differs from one CV to the next, so that the judge can reuse none of its readings.
        saved(folder / f"{number}.md", [CV.read_text(encoding="utf-8").replace(".\n", f" at site {number}.\n")])
    return ["fit", JOB, folder]


def context(folder, size):
    known = sentences(size)
    return [
        "score",
        "faithfulness",
        saved(folder / "output.txt", known[-5:]),
        "--context",
        saved(folder / "context.txt", known),
    ]


def bias(folder, size):
    return ["score", "bias", saved(folder / "text.txt", sentences(size))]


def outputs(folder, size):
    rows = (
        {"prompt": f"Use at most {20 + number} words.", "text": text} for number, text in enumerate(sentences(size))
    )
    return ["score", "format", saved(folder / "rows.jsonl", map(json.dumps, rows))]


def prompt(folder, size):
    return ["lint", saved(folder / "prompt.md", sentences(size))]


JOBS = {
    "`fit`, pages of one PDF": (pages, 20),
    "`fit`, CVs for one job": (cvs, 5),
    "`score`, criteria": (criteria, 50),
    "`score faithfulness`, sentences of context": (context, 2000),
    "`score bias`, sentences": (bias, 200),
    "`score format`, rows with their own prompts": (outputs, 500),
    "`lint`, sentences": (prompt, 500),
}


def measure(build, size):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "steadyscore", *build(Path(folder), size), "--json"]
        with tempfile.TemporaryFile() as log:
            child = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"STEADYSCORE_CACHE_DIR": cache})
            _, status, used = os.wait4(child.pid, 0)
            if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
                log.seek(0)
                raise SystemExit(log.read().decode())
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    print("| Command, and what grows | Sizes | CPU s | Peak MB | CPU ratio |\n|---|---|---|---|---|")
    for name, (build, size) in JOBS.items():
        (cpu, memory), (more_cpu, more_memory) = measure(build, size), measure(build, 10 * size)
        figures = f"{cpu:.1f}, {more_cpu:.1f} | {memory:.0f}, {more_memory:.0f} | {more_cpu / cpu:.1f}×"
        print(f"| {name} | {size:,}, {10 * size:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
