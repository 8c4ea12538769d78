import re
import subprocess
import sys

import pytest
from loopback import Loopback, build_error_reply, build_verdict

SUITE = """
import pytest

RUBRIC = [{"id": "refund", "text": "Offers a refund.", "gate": True, "if_silent": "ask"}]

@pytest.mark.parametrize("reply", ["A refund is on its way.", "No refund for you.", "Hello."])
def test_reply(assert_passes, reply):
    assert assert_passes(RUBRIC, reply, cache=False).high == 100
"""


def select_verdict(request, criterion):
    if "refund" not in request.text:
        return build_verdict("not_stated", [])
    return "unfulfilled" if "No refund" in request.text else "fully_fulfilled"


@pytest.fixture
def server():
    with Loopback(select_verdict) as server:
        yield server


@pytest.fixture
def run_suite(tmp_path, server):
    (tmp_path / "test_replies.py").write_text(SUITE)

    def run_suite(*options):
        judge = ["--steadyscore-judge=openai-compatible:loopback", f"--steadyscore-base-url={server.url}"]
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *judge, *options]
        output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return output.returncode, output.stdout.splitlines()[-1].partition(" in ")[0], output.stdout

    return run_suite


def test_baselines_are_recorded_in_parallel_and_then_replayed(run_suite, server, tmp_path):
    assert run_suite("--steadyscore-update", "-n", "2")[:2] == (1, "1 failed, 1 passed, 1 undecided")
    names = [path.name for path in tmp_path.glob("baselines/test_replies/*")]
    assert [bool(re.fullmatch(r"test_reply-[0-9a-f]{8}\.json", name)) for name in names] == [True] * 3
    server.requests.clear()

    status, summary, out = run_suite()
    assert (status, summary, server.requests) == (1, "1 failed, 1 passed, 1 undecided", [])
    failures, _, undecided = out.partition("= UNDECIDED =")
    assert "Missed gate refund." in failures
    assert '[1] "No refund for you."' in failures
    assert "Settle gate refund: the document does not say." in undecided

    assert run_suite("-k", "Hello", "--steadyscore-allow-undecided")[:2] == (0, "2 deselected, 1 undecided")
    status, _, out = run_suite("-k", "Hello", "--steadyscore-judge=openai-compatible:other")
    assert (status, "add --steadyscore-update" in out) == (1, True)


def test_assertions_after_an_allowed_undecided_result_run(run_suite, tmp_path):
    (tmp_path / "test_replies.py").write_text(f"{SUITE}    assert reply == 'Something else.'\n")
    assert run_suite("-k", "Hello", "--steadyscore-allow-undecided")[:2] == (1, "1 failed, 2 deselected")


def test_baseline_with_parameters_in_its_name_replays_and_update_renames_it(run_suite, server, tmp_path):
    run_suite("-k", "way", "--steadyscore-update")
    [path] = tmp_path.glob("baselines/test_replies/*")
    path.rename(path.with_name(path.name.replace("-", "-a-refund-is-on-its-way-")))
    server.requests.clear()
    assert [run_suite("-k", "way", *options)[0] for options in ([], ["--steadyscore-update"])] == [0, 0]
    assert (server.requests, list(path.parent.iterdir())) == ([], [path])


def test_judge_outage_never_passes(run_suite, server):
    server.respond = build_error_reply(500, retry_after=0)
    assert run_suite("--steadyscore-allow-undecided")[:2] == (1, "3 undecided")


def test_plugin_imports_nothing_else_of_steadyscore():
    program = "import sys, steadyscore.pytest_plugin; print(*sorted(m for m in sys.modules if 'steadyscore' in m))"
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert output.stdout == "steadyscore steadyscore.pytest_plugin\n"
