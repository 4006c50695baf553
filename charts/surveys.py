"""What a survey's charts show, whichever way they are drawn."""

from ..evaluation import Survey

RANKINGS = {
    "reliance": "mean value over the class's texts",
    "when_present": "mean value where present",
}
MOST_CLASSES, MOST_CELLS = 6, 144


def charted_classes(survey: Survey) -> list[str]:
    """The most predicted classes, in the model's order."""
    most_predicted = survey.class_sizes().index[:MOST_CLASSES]
    return [label for label in survey.classes if label in most_predicted]


def class_heading(survey: Survey, label: str) -> str:
    opening = "For" if survey.model.head.classes else "Raising and lowering"
    return f"{opening} {label} (texts: {survey.class_sizes()[label]:,})"
