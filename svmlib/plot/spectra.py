"""The eigenvalues of Gram matrices."""

__all__: list[str] = []
