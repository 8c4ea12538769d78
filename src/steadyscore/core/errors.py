"""The errors that steadyscore raises. Each message is one line that a user can act on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from steadyscore.core.verdict import Usage


class SteadyscoreError(Exception):
    """Base of every error raised on purpose. The command line prints it and exits with status 2."""


class InputError(SteadyscoreError, ValueError):
    """A file, rubric or option is wrong."""


class FieldValidationError(ValueError):
    """Two parts of a rubric disagree. `path` leads to the one to change, so that its line can be named."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


class UnscorableDocumentError(SteadyscoreError):
    """A metric has nothing to judge in this document, so its result is undecided."""


class JudgeUnusable(SteadyscoreError):
    """No request to this judge can succeed (bad key, unknown model, no quota), so the run stops."""


class JudgeFailed(SteadyscoreError):
    """This request cannot succeed (too long, refused), but others may."""

    usage: Usage | None = None
    """What it was billed all the same, as a refusal is."""


class JudgeBusy(JudgeFailed):
    """This request may succeed if it is sent again, after `retry_after` seconds if the server said so."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class JudgeTimeout(JudgeBusy):
    """The judge did not answer in time."""


class JudgeRateLimited(JudgeBusy):
    """The provider is rate limiting or overloaded, which affects every request."""


class JudgeRejected(JudgeFailed):
    """The provider rejected this request for an unknown cause, which may be the document or a setting."""


class SettingRejected(JudgeRejected):
    """As its base, but the provider's message names a setting."""


class SchemaTooLarge(JudgeRejected):
    """The provider cannot enforce a reply schema with this many criteria."""


class ReplyTruncated(JudgeFailed):
    """The reply reached the limit on output tokens."""


class BatchPending(SteadyscoreError):
    """With `wait=False`: the provider has not finished a batch. The same call collects it later."""
