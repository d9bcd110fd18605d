"""The path from the primal to the decision rule."""

__all__: list[str] = []
