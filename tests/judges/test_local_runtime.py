"""The embedded judge on a host with a CPU quota, a mirror, a private CA, no network or no ONNX Runtime."""

import hashlib
import os
import subprocess
import sys

import pytest
from loopback import Loopback, Reply, create_tls_context

from steadyscore.judges.local import runtime

COMMIT = "1234567890" * 4
PRINT_IDENTITY = """
import sys
from steadyscore.core.errors import JudgeUnusable
from steadyscore.judges.local.store import Source
try:
    source = Source(sys.argv[1])
    print(source.identity, source.fetch(["tokenizer.json"])[0].read_text())
except JudgeUnusable as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/pod/app", {"pod/app/cpu.max": "max 100000", "pod/cpu.max": "400000 100000"}, 4),
        ("0::/", {"cpu.max": "12800000 100000"}, 64),
        (
            "1:cpu,cpuacct:/docker/1",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            1,
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_thread_count_follows_the_cpu_quota(membership, files, expected, tmp_path, monkeypatch):
    for name, content in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(runtime, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(runtime, "CGROUP_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert runtime.get_thread_count() == expected
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert runtime.get_thread_count() == 3


def run_python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)


def test_without_onnxruntime_the_embedded_judge_says_why_before_any_download(tmp_path, monkeypatch):
    (tmp_path / "rubric.yaml").write_text("criteria: [Greets.]")
    (tmp_path / "text.txt").write_text("Hello.")
    code = "import sys; sys.modules['onnxruntime'] = None; from steadyscore.cli import main; sys.exit(main())"
    with Loopback() as mirror:
        monkeypatch.setenv("HF_ENDPOINT", mirror.origin)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        process = run_python(code, "score", tmp_path / "rubric.yaml", tmp_path / "text.txt")
    assert (process.returncode, mirror.requests) == (2, [])
    assert "It has no build for Intel Macs or Alpine Linux" in process.stderr


def serve_file(request):
    if "/resolve/" not in request.path:
        return Reply({}, 404)
    etag = hashlib.sha1(request.path.encode()).hexdigest()
    return Reply(request.path, headers={"x-repo-commit": COMMIT, "etag": f'"{etag}"'})


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("HF_", "SSL_CERT_")) or name.endswith("_CA_BUNDLE"):
            monkeypatch.delenv(name)
    with Loopback(respond=serve_file, tls=create_tls_context(tmp_path / "ca.pem")) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.origin)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        yield server


def test_a_branch_is_resolved_to_its_commit_through_a_mirror_with_a_private_ca(mirror, tmp_path, monkeypatch):
    assert "its certificate is not trusted" in run_python(PRINT_IDENTITY, "acme/nli").stdout
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    expected = f"acme/nli@{COMMIT} /acme/nli/resolve/{COMMIT}/tokenizer.json\n"
    assert run_python(PRINT_IDENTITY, "acme/nli").stdout == expected
    mirror.requests.clear()
    assert (run_python(PRINT_IDENTITY, "acme/nli@main").stdout, mirror.requests) == (expected, [])


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ("import os; os.environ['HF_HUB_OFFLINE'] = '1'", "HF_HUB_OFFLINE is set"),
        (
            "import socket, time; from unittest.mock import Mock\n"
            "socket.getaddrinfo, time.sleep = Mock(side_effect=socket.gaierror()), Mock()",
            "the host name does not resolve, so this machine is offline or the name is wrong",
        ),
    ],
)
def test_being_offline_is_named_as_the_cause(mirror, setup, cause):
    assert run_python(setup + PRINT_IDENTITY, "acme/nli").stdout == (
        f"Cannot download config.json of the model acme/nli from 127.0.0.1:{mirror.server_port}: {cause}. "
        "Set HF_ENDPOINT to a mirror, or copy HF_HOME from a machine that has the model.\n"
    )
