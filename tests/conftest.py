import asyncio
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """A test that the shipped weights fail keeps its right expectation, and is reported as an expected failure."""
    known = set(Path(__file__).with_name("known_misreadings.txt").read_text(encoding="utf-8").splitlines())
    for item in items:
        if item.nodeid in known:
            item.add_marker(pytest.mark.xfail(reason="the embedded judge misreads this", raises=AssertionError))


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    """Each test has an empty verdict cache and none of the developer's keys."""
    monkeypatch.setenv("STEADYSCORE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("STEADYSCORE_API_KEY", "STEADYSCORE_ALLOW_JUDGE", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)
    for provider in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI", "OLLAMA"):
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
        monkeypatch.delenv(f"{provider}_BASE_URL", raising=False)


@pytest.fixture
def provider_keys(monkeypatch, private_environment):
    for provider in ("OPENAI", "AZURE_OPENAI", "ANTHROPIC", "GOOGLE", "OLLAMA", "OPENROUTER", "DEEPSEEK", "META"):
        monkeypatch.setenv(f"{provider}_API_KEY", f"{provider.lower()}-key")


@pytest.fixture
def delays(monkeypatch):
    """The seconds that each retry, pause and poll would have slept. No time passes."""
    recorded = []

    async def sleep(seconds):
        recorded.append(seconds)
        await asyncio.sleep(0)

    for module in ("retry", "pause", "batching.scheduler"):
        monkeypatch.setattr(f"steadyscore.engine.{module}.sleep", sleep)
    return recorded
