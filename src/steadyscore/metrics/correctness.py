"""Does an output state every point of its reference, and contradict none?"""

from dataclasses import replace

from steadyscore.core.document import Document
from steadyscore.core.result import BY_CODE, Case, Finding
from steadyscore.drafting.claims import split_context
from steadyscore.drafting.references import match_reference, split_reference
from steadyscore.metrics.base import Metric
from steadyscore.metrics.reference import build_reference_case, get_question, get_reference


class Correctness(Metric):
    name = "correctness"
    required_columns = ("reference",)

    def build_case(self, document: Document, draft: None) -> Case:
        reference, question = get_reference(document), get_question(document)
        points = split_reference(reference, question, keeps_option_letter=True)
        case = build_reference_case(self.name, document, points, split_context(document.text), ("contradicted",))
        is_match = match_reference(document.text, reference, question)
        if is_match is None:
            return case
        label, evidence = case.rubric.get_label(is_match), case.quote((1,) if len(case.passages) == 1 else ())
        explanation = "The output is the reference's answer." if is_match else "The output is another answer."
        given = {
            criterion.id: Finding(criterion, label, BY_CODE, evidence=evidence, explanation=explanation)
            for criterion in case.rubric.criteria
        }
        return replace(case, given=given)
