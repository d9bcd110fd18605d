"""Losses against y f."""

__all__: list[str] = []
