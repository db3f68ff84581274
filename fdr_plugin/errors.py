"""The one error that users are meant to see."""


class InputError(ValueError):
    """Unusable input. The message names the file, the place, the cause and the remedy."""


class Unavailable(InputError):
    """The input is sound, but does not hold what was asked of it."""
