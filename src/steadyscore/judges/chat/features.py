"""Optional request features that are on by default, and are disabled for the run if a server rejects them."""

from steadyscore.core.errors import JudgeBusy

SCHEMA_REFS = "schema-refs"
"""The reply schema defines a verdict once and uses `$ref`, which saves tokens."""
OUTPUT_LIMIT = "output-limit"
"""The default limit on output tokens, which stops a reply that never ends."""


class FeatureRejected(JudgeBusy):
    """The request can be sent again at once, without `feature`."""

    def __init__(self, message: str, feature: str = "") -> None:
        super().__init__(message, retry_after=0)
        self.feature = feature
