"""What a user says about a model's task, where its files cannot say it."""

from dataclasses import dataclass

DEFAULT_TEMPLATE = "This example is {}."


@dataclass(frozen=True)
class Task:
    """``load_model`` describes these. With none of them, a model does what it was trained for."""

    labels: tuple[str, ...] | None = None
    template: str | None = None
    prompt: str | None = None
    multi_label: bool | None = None
    scores: bool | None = None
    truncate_at: int | None = None
    """The most tokens that a pipeline reads, if it was made to cut long texts short."""
