"""Points lifted into three dimensions."""

__all__: list[str] = []
