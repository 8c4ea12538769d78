"""The result of `check` as JUnit XML. A test case is a failure or an error only if it fails the build."""

from collections.abc import Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from steadyscore.analysis.baseline.check import RegressionReport
from steadyscore.analysis.baseline.record import Recording
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.reports.baseline import iter_causes

_DATASET_TEST_NAME = "the set as a whole"
_TAGS = {"fail": "failure", "undecided": "error"}


class _TestCase(NamedTuple):
    name: str
    tag: str | None
    message: str
    details: str = ""


def format_junit(report: RegressionReport | Recording, suite_name: str) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=sanitize_text(suite_name))
    for test in _iter_check_tests(report) if isinstance(report, RegressionReport) else _iter_recording_tests(report):
        case = SubElement(suite, "testcase", classname=sanitize_text(suite_name), name=sanitize_text(test.name))
        if test.tag:
            SubElement(case, test.tag, message=sanitize_text(test.message)).text = test.details or None
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _iter_check_tests(check: RegressionReport) -> Iterable[_TestCase]:
    for row in check.rows:
        details = "\n".join("  " * (line.depth - 2) + sanitize_text(line.text) for line in iter_causes(row))
        tag = _TAGS.get(row.effect) or (None if row.now == "pass" else "skipped")
        yield _TestCase(row.id, tag, f"{row.kind}: {row.reason}" if row.reason else row.kind, details)
    tag = "failure" if check.alarms else "error" if check.untested else None
    yield _TestCase(_DATASET_TEST_NAME, tag, " ".join(check.alarms) or check.untested)


def _iter_recording_tests(recording: Recording) -> Iterable[_TestCase]:
    for name, record in recording.baseline.documents.items():
        yield _TestCase(name, None if record.outcome == "pass" else "skipped", f"recorded as {record.outcome}")
    yield _TestCase(_DATASET_TEST_NAME, "skipped", "the baseline was recorded, so nothing was compared")
