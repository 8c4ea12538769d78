"""Agreement with human labels, and the recommendation of a judge that is based on it."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from steadyscore.core.result import OUTCOMES
from steadyscore.core.statistics import CONFIDENCE, Interval
from steadyscore.storage.comparisons import Agreement, JudgeStatistics, PointEstimate, Recommendation

BOOTSTRAP_SAMPLE_COUNT = 2000
MIN_DOCUMENTS_PER_LABEL = 10
MAX_NEGLIGIBLE_DIFFERENCE = 0.05
MAX_UNDECIDED_FAILS = 0.5
"""A judge that leaves this share of the documents that should fail undecided is never recommended."""

FloatArray = NDArray[np.float64]
ConfusionMatrices = FloatArray
"""Confusion matrices in the last two axes: the human pass and fail, by the judge's pass, undecided and fail."""


def compute_balanced_accuracy(matrices: ConfusionMatrices) -> FloatArray:
    with np.errstate(invalid="ignore"):
        passed = matrices[..., 0] / matrices.sum(-1)
    return np.asarray((passed[..., 0] + 1 - passed[..., 1]) / 2)


def compute_strict_accuracy(matrices: ConfusionMatrices) -> FloatArray:
    """Balanced accuracy in which an undecided result is wrong for both labels, so that abstaining earns nothing."""
    with np.errstate(invalid="ignore"):
        shares = matrices / matrices.sum(-1, keepdims=True)
    return np.asarray((shares[..., 0, 0] + shares[..., 1, 2]) / 2)


def compute_kappa(matrices: ConfusionMatrices) -> FloatArray:
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = matrices / matrices.sum((-2, -1), keepdims=True)
        human_pass_rate, judge_pass_rate = shares[..., 0, :].sum(-1), shares[..., 0].sum(-1)
        expected_agreement = human_pass_rate * judge_pass_rate + (1 - human_pass_rate) * (1 - judge_pass_rate)
        observed_agreement = shares[..., 0, 0] + shares[..., 1, 1:].sum(-1)
        return np.asarray((observed_agreement - expected_agreement) / (1 - expected_agreement))


class AgreementBootstrap:
    """A paired bootstrap over documents, from one confusion matrix for each document and judge."""

    def __init__(self, matrices: Sequence[Sequence[Sequence[Sequence[int]]]]) -> None:
        self._documents = np.array(matrices, dtype=float)
        self._totals = self._documents.sum(0)
        # Sampling the distinct matrices takes the same time for any number of documents.
        distinct_matrices, counts = np.unique(self._documents, axis=0, return_counts=True)
        random = np.random.default_rng(0)
        samples = (random.multinomial(len(matrices), counts / len(matrices)) for _ in range(BOOTSTRAP_SAMPLE_COUNT))
        self._resampled = np.array([np.tensordot(sample, distinct_matrices, 1) for sample in samples])

    def compute_agreement(self, judge: int) -> Agreement:
        matrix = self._totals[judge]
        on_decided = float(compute_balanced_accuracy(matrix * [1, 0, 1]))
        return Agreement(
            balanced_accuracy=self._estimate_statistic(compute_balanced_accuracy, judge),
            kappa=self._estimate_statistic(compute_kappa, judge),
            undecided=float(matrix[:, 1].sum() / (matrix.sum() or 1)),
            on_decided=None if np.isnan(on_decided) else on_decided,
            confusion={
                human_label: dict(zip(OUTCOMES, map(int, row), strict=True))
                for human_label, row in zip(("pass", "fail"), matrix, strict=True)
            },
        )

    def recommend(self, judges: Sequence[JudgeStatistics], refusing: Collection[int]) -> Recommendation:
        """Return the cheapest judge that is not significantly worse than the best.

        `refusing` holds the indices of the judges that gave no verdict on a document that should fail.
        """
        accuracy = compute_strict_accuracy(self._totals)
        incomplete_names = [judge.name for judge in judges if judge.failed]
        pass_count, fail_count = (self._documents.sum((1, 3)) > 0).sum(0)
        if min(pass_count, fail_count) < MIN_DOCUMENTS_PER_LABEL or np.isnan(accuracy).any():
            label_counts = f"{pass_count} documents have a pass and {fail_count} a fail"
            return Recommendation(
                None, f"Too few labels to tell: {label_counts}, and it takes {MIN_DOCUMENTS_PER_LABEL} of each.", True
            )
        undecided_shares = self._totals[:, 1, 1] / self._totals[:, 1].sum(-1)
        indices = range(len(judges))
        eligible = [i for i in indices if i not in refusing and undecided_shares[i] < MAX_UNDECIDED_FAILS]
        excluded = " and ".join(judges[index].name for index in indices if index not in eligible)
        exclusion = f"{excluded} refused or left undecided documents that should fail"
        if not eligible:
            return Recommendation(None, f"No judge can be recommended: {exclusion}.", False)
        best = max(eligible, key=lambda index: accuracy[index])
        if self._estimate_difference(best, None).low <= 0:
            if incomplete_names:
                return Recommendation(None, "Too many verdicts are missing to tell.", False)
            return Recommendation(None, "No judge agrees with these labels measurably better than chance.", False)
        equivalent_judges = [judge for judge in eligible if self._estimate_difference(best, judge).low <= 0]
        has_all_prices = all(judges[judge].cost is not None for judge in equivalent_judges)

        def get_cost_key(judge: int) -> tuple[float, ...]:
            statistics = judges[judge]
            return statistics.cost or 0 if has_all_prices else statistics.cost != 0, statistics.tokens, -accuracy[judge]

        chosen = min(equivalent_judges, key=get_cost_key)
        reason = f"Balanced accuracy {accuracy[chosen]:.2f} on {len(self._documents):,} labelled documents"
        if undecided_shares[chosen]:
            reason += ", with undecided as wrong"
        if len(equivalent_judges) > 1:
            cheapest = "cheapest" if has_all_prices else "cheapest (by tokens, where a price is unknown)"
            reason += f"; the {cheapest} judge that is not measurably worse than the best ({accuracy[best]:.2f})"
        elif len(judges) > 1 and not incomplete_names and not excluded:
            reason += "; every other judge is measurably worse"
        if excluded:
            reason += f"; {exclusion}"
        max_difference = max(self._estimate_difference(judge, chosen).high for judge in eligible)
        if max_difference > MAX_NEGLIGIBLE_DIFFERENCE:
            reason += f". The sample is too small to rule out that another is better by {max_difference:.2f}"
        if incomplete_names:
            reason += f". This is provisional: missing verdicts count against {' and '.join(incomplete_names)}"
        return Recommendation(judges[chosen].name, f"{reason}.", max_difference > MAX_NEGLIGIBLE_DIFFERENCE)

    def _estimate_difference(self, judge: int, other: int | None) -> Interval:
        """Return the interval for the accuracy of `judge` minus that of `other`, or minus 0.5 if `other` is None."""
        accuracy = compute_strict_accuracy(self._resampled)
        return _compute_percentile_interval(accuracy[:, judge] - (0.5 if other is None else accuracy[:, other]))

    def _estimate_statistic(self, statistic: Callable[[FloatArray], FloatArray], judge: int) -> PointEstimate | None:
        value = float(statistic(self._totals[judge]))
        if np.isnan(value):
            return None
        if len(self._documents) == 1:
            return PointEstimate(value, None)
        return PointEstimate(value, _compute_percentile_interval(statistic(self._resampled[:, judge])))


def _compute_percentile_interval(values: FloatArray) -> Interval:
    return Interval(*map(float, np.nanquantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])))
