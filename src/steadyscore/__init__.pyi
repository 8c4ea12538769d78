# The public names.
from .analysis.diff.results import Diff
from .analysis.lint.advice import Advice
from .api.cache import CacheInfo, cache
from .api.calibrate import acalibrate, calibrate
from .api.check import acheck, check
from .api.compare import acompare, compare
from .api.datasets import ascore_each, ascore_many, load_run, score_many
from .api.diff import diff
from .api.draft import adraft, draft, draft_keywords
from .api.fit import afit, afit_keywords, fit, fit_keywords
from .api.lint import lint
from .api.rating import arating, rating
from .api.report import report
from .api.results import Results
from .api.review import review
from .api.schema import schema
from .api.scoring import ascore, score
from .api.stability import aladder, astability, ladder, stability
from .core.checks import Check
from .core.document import Answer, Document
from .core.errors import (
    BatchPending,
    InputError,
    JudgeBusy,
    JudgeFailed,
    JudgeUnusable,
    SteadyscoreError,
    UnscorableDocumentError,
)
from .core.locked import Clamped, Lock, Locked, Reading, Signal, clamp
from .core.passages import Passage
from .core.result import Case, Evidence, Finding, Result
from .core.rubric import Criterion, Rubric, Rule, Section
from .core.scale import Scale
from .core.turns import Turn
from .core.verdict import Question, Reply, Request, Usage, Verdict
from .drafting.keywords.keywords import KeywordList
from .engine.estimate import Estimate
from .engine.observer import Observer
from .judges import make_judge
from .judges.base import Judge
from .metrics.base import Metric
from .metrics.bias import Bias
from .readers.rubrics import load_rubric
from .reports.review.server import ReviewServer
from .storage.calibrations import Calibration
from .storage.comparisons import Comparison
from .storage.runs import SavedRun
from .storage.studies import Ladder, Stability, Study

__all__ = [
    "Advice", "Answer", "BatchPending", "Bias", "CacheInfo", "Calibration", "Case", "Check", "Clamped", "Comparison",
    "Criterion", "Diff", "Document", "Estimate", "Evidence", "Finding", "InputError", "Judge", "JudgeBusy",
    "JudgeFailed", "JudgeUnusable", "KeywordList", "Ladder", "Lock", "Locked", "Metric", "Observer", "Passage",
    "Question", "Reading", "Reply", "Request", "Result", "Results", "ReviewServer", "Rubric", "Rule", "SavedRun",
    "Scale", "Section", "Signal", "Stability", "SteadyscoreError", "Study", "Turn", "UnscorableDocumentError", "Usage",
    "Verdict", "acalibrate", "acheck", "acompare", "adraft", "afit", "afit_keywords", "aladder", "arating", "ascore",
    "ascore_each", "ascore_many", "astability", "cache", "calibrate", "check", "clamp", "compare", "diff", "draft",
    "draft_keywords", "fit", "fit_keywords", "ladder", "lint", "load_rubric", "load_run", "make_judge", "rating",
    "report", "review", "schema", "score", "score_many", "stability",
]  # fmt: skip
