"""Finds instructions that no judge can grade consistently, without a model."""
