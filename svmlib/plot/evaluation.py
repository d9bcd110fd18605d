"""How well a model does: grids of scores, and its mistakes."""

__all__: list[str] = []
