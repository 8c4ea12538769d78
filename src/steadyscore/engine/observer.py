"""Progress events of a run."""

from steadyscore.core.verdict import Usage


class Observer:
    """Subclass it and override any method. The command line draws its progress bar with one."""

    def on_start(self, document_count: int) -> None:
        """Called before the first document. `document_count` is 0 if the documents come from an iterator."""

    def on_progress(self) -> None:
        """Called after each document."""

    def on_finish(self, usage: Usage, stop_reason: str | None) -> None:
        """Called last, also after an error. `stop_reason` is set if a budget or a rate limit ended the requests."""
