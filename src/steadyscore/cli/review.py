from contextlib import suppress
from pathlib import Path

from steadyscore.api import review as api
from steadyscore.cli.terminal import print_message


def review(
    run: Path,
    /,
    *,
    answers: Path,
    blind: bool = False,
    sample: int | None = None,
    seed: int | None = None,
    port: int = 0,
) -> None:
    """Settle and correct the verdicts of a saved run in a browser.

    Args:
        run: A run that was saved with --out.
        answers: The YAML file that each answer is written to. It is created if it does not exist.
        blind: Label a random sample without seeing the verdicts, so that the labels are fit to calibrate on.
        sample: With --blind, the number of rows to draw. Without this, 100.
        seed: With --blind, the seed of the sample. Without this, 0.
        port: The port on 127.0.0.1. With 0, any free one.
    """
    with api.review(run, answers=answers, blind=blind, sample=sample, seed=seed, port=port) as server:
        with suppress(KeyboardInterrupt):
            print_message(f"Open this URL. Each answer is saved to {answers} at once. Ctrl-C stops the server.")
            print(server.url, flush=True)
            server.wait()
        print_message(f"Stopped. To apply the answers, add --answers {answers} to score, fit or check.")
