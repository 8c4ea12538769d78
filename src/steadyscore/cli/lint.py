from pathlib import Path

from steadyscore.api import lint as api
from steadyscore.cli.terminal import EXIT_STATUS, print_json, print_report
from steadyscore.reports.lint import render_lint_report


def lint(file: Path, /, *more: Path, json: bool = False) -> int:
    """Find instructions that no judge can grade steadily. Exits with 1 when there are any.

    Args:
        file: A prompt, or a rubric in YAML.
        more: More of them.
        json: Print one line of JSON for each finding.
    """
    advice_by_file = {path.as_posix(): api.lint(path) for path in (file, *more)}
    if json:
        for name, findings in advice_by_file.items():
            for advice in findings:
                print_json({"file": name} | advice.as_data())
    else:
        print_report(render_lint_report(advice_by_file))
    return EXIT_STATUS["fail" if any(advice_by_file.values()) else "pass"]
