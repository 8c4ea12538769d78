"""Criteria that code evaluates, without a model."""

from steadyscore.core.checks.check import Check, CheckResult

__all__ = ["Check", "CheckResult"]
