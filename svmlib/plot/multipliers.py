"""The multipliers of a fit, against y f."""

__all__: list[str] = []
