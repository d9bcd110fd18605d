"""The geometry of a margin: normals, distances and slack."""

__all__: list[str] = []
