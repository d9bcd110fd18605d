"""The two ways in which a well-formed problem can have no answer."""


class NotSeparableError(ValueError):
    """A hard margin was asked for, and the classes have none."""


class PrecisionError(ValueError):
    """float64 has too few digits for a fit to meet its tolerance."""
