"""Each row brings its own criteria."""

from steadyscore.core.document import Document
from steadyscore.core.errors import InputError, UnscorableDocumentError
from steadyscore.core.result import Case
from steadyscore.metrics.base import Metric
from steadyscore.readers.rubrics import build_rubric


class Checklist(Metric):
    name = "checklist"
    required_columns = ("criteria",)

    def build_case(self, document: Document, draft: None) -> Case:
        criteria = list(dict.fromkeys(" ".join(text.split()) for text in document.criteria if text.strip()))
        if not criteria:
            raise UnscorableDocumentError("The row has no criteria.")
        try:
            return Case.from_document(build_rubric({"name": self.name, "criteria": criteria}), document)
        except InputError as error:
            raise UnscorableDocumentError(str(error)) from None
