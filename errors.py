class WordshapError(Exception):
    """A failure that the user can mend. The message says how, in plain text."""
