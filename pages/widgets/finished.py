"""Remembers how far long runs got, across restarts.

The explanations themselves are in the cache, and so is this record: the two last equally long.
"""

from ...explainers import cache


def count(job: object) -> int:
    """How many texts of the run that ``job`` describes have been explained."""
    key = cache.key("finished", job)
    return int(cache.read([key]).get(key, 0))


def record(job: object, done: int) -> None:
    cache.write({cache.key("finished", job): str(done).encode()})
