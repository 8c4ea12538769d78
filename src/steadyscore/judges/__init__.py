"""Creates a judge from its name."""

from steadyscore.judges.base import Judge

DEFAULT_JUDGE = "local"
_DECISION_PROVIDER_SUFFIXES = ("-decisions", "system-one", "typesafe")


def make_judge(
    name: str,
    *,
    base_url: str | None = None,
    timeout: float = 120,
    temperature: float | None = None,
    criteria_per_request: int | None = None,
    max_output_tokens: int | None = None,
) -> Judge:
    """Return the judge for `name`, a `--judge` value. No model is loaded or contacted until the first request."""
    provider, _, model = name.partition(":")
    if provider == DEFAULT_JUDGE:
        from steadyscore.judges.local import LocalJudge

        return LocalJudge(model or None)
    if provider.lower().endswith(_DECISION_PROVIDER_SUFFIXES):
        from steadyscore.judges.decision import DecisionJudge

        return DecisionJudge(name, base_url=base_url, timeout=timeout)
    from steadyscore.judges.chat import ChatJudge

    return ChatJudge(
        name,
        base_url=base_url,
        timeout=timeout,
        temperature=temperature,
        criteria_per_request=criteria_per_request,
        max_output_tokens=max_output_tokens,
    )
