"""The n-gram models of the embedded judge."""

import numpy as np
import pytest
from safetensors.numpy import save_file

from steadyscore.core.errors import JudgeUnusable
from steadyscore.judges.local.ngrams import NgramModel, export_ngram_models, extract_features, load_ngram_models


def test_case_and_the_value_of_a_number_change_no_feature():
    assert extract_features("AT MOST 50 WORDS", "Rules") == extract_features("At most 7 words", "rules")


def test_a_word_is_another_feature_outside_the_marked_clause():
    first, second = (extract_features(text, "") for text in ("«Use bold» no tables", "Use bold «no tables»"))
    assert len(first.keys() & second.keys()) == 2  # the start and the end of the clause


def test_a_saved_model_sums_the_weights_of_the_features_that_it_knows(tmp_path):
    features = extract_features("Forklift licence", "")
    keys = np.array(list(features)[:2], np.uint32)
    tensors = export_ngram_models({"task": NgramModel(keys, np.array([[10, -20], [30, 0]], np.int8))})
    save_file(tensors, tmp_path / "adapter.safetensors")
    model = load_ngram_models(tmp_path / "adapter.safetensors")["task"]
    value = len(features) ** -0.25
    assert model.compute_logits("Forklift licence", "").tolist() == pytest.approx([4 * value, -2 * value])


def test_an_adapter_without_ngram_models_is_refused(tmp_path):
    save_file({"classifier.bias": np.zeros(2)}, tmp_path / "adapter.safetensors")
    with pytest.raises(JudgeUnusable, match="has no n-gram models"):
        load_ngram_models(tmp_path / "adapter.safetensors")
