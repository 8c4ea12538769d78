"""The embedded judge's verdict on a claim or on a point of a reference, from given probabilities."""

import pytest

from steadyscore.core.verdict import CLAIM
from steadyscore.judges.local.claims import build_claim_verdict
from steadyscore.judges.local.verdicts import LABELS_BY_KIND, Thresholds
from steadyscore.metrics.faithfulness import SUPPORT_SCALE
from steadyscore.metrics.reference import POINT_SCALE


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [
        ({"met": 1}, ("stated",)),
        ({"no_claim": 1}, ("no_claim",)),
        ({"met": 0.6, "no_claim": 0.4}, ("stated", "no_claim")),
        ({"abstention": 0.9, "met": 0.1}, ("stated", "not_stated")),
        ({"met": 0.4, "contradicted": 0.6}, ("contradicted", "stated", "not_stated")),
        ({"contradicted": 1}, ("contradicted",)),
        ({"not_shown": 0.7, "contradicted": 0.3}, ("not_stated", "contradicted")),
    ],
)
def test_a_point_is_stated_only_if_the_model_finds_it_met(probabilities, expected):
    probabilities = dict.fromkeys(LABELS_BY_KIND[CLAIM], 0) | probabilities
    verdict = build_claim_verdict(probabilities, (1,), Thresholds(0.95, 0.8, 0.2, 0.05), POINT_SCALE)
    assert (verdict.label, *verdict.contenders) == expected


@pytest.mark.parametrize(
    ("likeliest", "expected"), [("met", "supported"), ("no_claim", "no_claim"), ("abstention", "abstention")]
)
def test_a_courtesy_is_neither_a_supported_claim_nor_an_abstention(likeliest, expected):
    probabilities = dict.fromkeys(LABELS_BY_KIND[CLAIM], 0.01) | {likeliest: 0.96}
    assert build_claim_verdict(probabilities, (1,), Thresholds(0.95, 0.8, 0.2, 0.05), SUPPORT_SCALE).label == expected
