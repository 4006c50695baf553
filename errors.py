"""The error that users are shown."""


class WordshapError(Exception):
    """A failure that the user can mend. The message says how, in plain text."""


def first_line(error: BaseException) -> str:
    """Another library's error, short enough to quote in one of ours."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
