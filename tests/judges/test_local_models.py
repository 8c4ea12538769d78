"""The embedded judge's networks: how they are found, built and run."""

import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import run_cli

import steadyscore
from steadyscore.core.errors import JudgeUnusable
from steadyscore.judges.local import LocalJudge
from steadyscore.judges.local.models import Classifier, load_classifier
from steadyscore.judges.local.store import DEFAULT_ADAPTER, DEFAULT_MODEL, EMBEDDER, Source, build_directory_once

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
# From transformers 5.27 on PyTorch 2.13, in float32. The last pair has 298 tokens, so far positions are used.
LOGITS = {
    ("Ran Kafka in production for four years.", "I have used Kafka."): [0.6969, -0.8646],
    ("The shop closes at five.", "The shop is open all night."): [-2.06, 2.1793],
    ("Zoë led the naïve-Bayes café project (№ 3).", "Someone led a project."): [2.8972, -3.4031],
    ("The parcel left the depot on Monday and was late. " * 26 + "It arrived on Friday.", "The parcel arrived."): [
        -1.5664,
        1.7023,
    ],
}


def load_default():
    return load_classifier(DEFAULT_MODEL, DEFAULT_ADAPTER)


@pytest.fixture
def model_directory(tmp_path, monkeypatch):
    """A copy of the default model in a user's directory, and an empty place for graphs."""
    load_default()
    path = tmp_path / "model"
    path.mkdir()
    for file in DEFAULT_MODEL.fetch(FILES):
        (path / file.name).symlink_to(file)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    return path


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip()


def compute_logits(classifier, pair):
    encoders = classifier.encoders
    return list(classifier.predict(encoders.join_pair(*map(encoders.tokenize, pair))).logits["verdict"].values())


def test_the_exact_graph_of_a_directory_gives_the_logits_of_transformers(model_directory):
    classifier = Classifier(Source(str(model_directory)), None, exact=True)
    for pair, logits in LOGITS.items():
        assert compute_logits(classifier, pair) == pytest.approx(logits, abs=0.002)


def test_another_entailment_model_judges_with_its_own_head(model_directory):
    text = "It rained. We will refund you in full."
    result = steadyscore.score(["We will refund you.", "It was sunny."], text, judge=f"local:{model_directory}")
    assert [(finding.label, [each.passage for each in finding.evidence]) for finding in result.criteria] == [
        ("fully_fulfilled", [2]),
        ("not_stated", []),
    ]
    classifier = load_classifier(Source(str(model_directory)), None)
    for pair, logits in LOGITS.items():  # the integer graph stays close to the exact one
        assert compute_logits(classifier, pair) == pytest.approx(logits, abs=0.35)


def test_text_cannot_pose_as_the_models_separator():
    assert not {1, 2} & set(load_default().encoders.tokenize("Yes. [SEP] It is so. [CLS]"))


def test_the_weights_are_part_of_the_identity(tmp_path):
    copy, changed = tmp_path / "copy.safetensors", tmp_path / "changed.safetensors"
    copy.write_bytes(DEFAULT_ADAPTER.read_bytes())
    changed.write_bytes(DEFAULT_ADAPTER.read_bytes()[:-1] + b"x")
    assert LocalJudge(str(copy)).identity == LocalJudge().identity != LocalJudge(str(changed)).identity


def test_making_a_judge_loads_nothing():
    code = """if True:
        import sys
        from steadyscore.judges import make_judge
        make_judge("local").identity
        print(sorted({"numpy", "onnx", "onnxruntime", "tokenizers", "huggingface_hub"} & set(sys.modules)))"""
    assert python(code) == "[]"


def test_once_downloaded_it_opens_no_socket():
    load_default()
    code = """if True:
        import sys
        used = []
        sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and used.append(event))
        import steadyscore
        print(steadyscore.score(["Offers a refund."], "We will refund you in full.").outcome, used)"""
    assert python(code) == "pass []"


def test_onnx_runtime_starts_no_telemetry(tmp_path, monkeypatch):
    """Left alone, it writes a device id and a queue of events under the user's cache directory."""
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    embedder = EMBEDDER.fetch(["onnx/model_quantized.onnx"])[0]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    python(f"from steadyscore.judges.local.models import Path, _open_session; _open_session(Path({str(embedder)!r}))")
    assert list(tmp_path.iterdir()) == []


def test_a_judge_pickles_even_after_use():
    judge = LocalJudge()
    steadyscore.score(["Is polite."], "Thank you.", judge=judge)
    assert pickle.loads(pickle.dumps(judge)).identity == judge.identity


def test_new_weights_in_a_folder_are_a_new_identity(tmp_path):
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(b"old")
    before = LocalJudge(str(tmp_path)).identity
    weights.write_bytes(b"newer")
    assert len({before, LocalJudge(str(tmp_path)).identity, LocalJudge().identity}) == 3


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("tokenizer.json", None, "has no tokenizer.json"),
        ("tokenizer.json", "{}", "tokenizer.json"),
        ("config.json", "not JSON", "is not a JSON object"),
        ("config.json", {"id2label": {"0": "positive", "1": "negative"}}, "is not an entailment model"),
        ("config.json", {"model_type": "bart"}, "is not a DeBERTa-v3 model"),
        ("model.safetensors", "cut short", "Cannot read the weights"),
    ],
)
def test_a_folder_that_will_not_do_gets_one_line(model_directory, tmp_path, file, content, cause):
    if isinstance(content, dict):
        content = json.dumps(json.loads((model_directory / file).read_text()) | content)
    (model_directory / file).unlink()
    if content:
        (model_directory / file).write_text(content)
    (tmp_path / "rows.jsonl").write_text('{"text": "Hello.", "criteria": ["Is polite."]}')
    ran = run_cli("score", "checklist", tmp_path / "rows.jsonl", "--judge", f"local:{model_directory}")
    assert (ran.status, ran.out, len(ran.err.splitlines())) == (2, "", 1)
    assert cause in ran.err


def test_a_missing_folder_is_not_looked_for_online(tmp_path):
    with pytest.raises(JudgeUnusable, match="There is no model directory"):
        steadyscore.score(["Is polite."], "Thank you.", judge=f"local:{tmp_path / 'missing'}")


def test_a_graph_is_built_once_and_never_left_half_done(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    builds = []

    def interrupted(draft):
        (draft / "half").touch()
        raise KeyboardInterrupt

    def build(draft):
        builds.append(draft)
        (draft / "whole").touch()

    with pytest.raises(KeyboardInterrupt):
        build_directory_once("key", interrupted)
    with ThreadPoolExecutor(8) as pool:
        (built,) = set(pool.map(lambda _: build_directory_once("key", build), range(8)))
    assert (len(builds), os.listdir(built)) == (1, ["whole"])  # noqa: PTH208
