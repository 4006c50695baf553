"""The card that travels with every model that wordshap trains."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from ..errors import WordshapError

CARD_FILE = "card.json"
WEIGHTS_FILE = "model.safetensors"
FORMAT_VERSION = 2


@dataclass(frozen=True)
class Calibration:
    """A text's logits are multiplied by ``scale * words ** -exponent``."""

    scale: float = 1.0
    exponent: float = 0.0

    def factor(self, words: int) -> float:
        return float(self.scale * words**-self.exponent)


@dataclass(frozen=True)
class Card:
    kind: Literal["bert", "rationale"]
    description: str
    labels: tuple[str, ...]
    data: str
    settings: dict[str, Any]
    """All that training was given, the seed included."""
    learned_from_rationales: bool = False
    calibration: Calibration = field(default_factory=Calibration)
    scores: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each split: accuracy, its 95% interval, baselines, calibration error and kept share."""

    def summary(self) -> str:
        parts = []
        for split, scores in self.scores.items():
            low, high = scores["accuracy_interval"]
            name = "validation" if split == "val" else split
            parts.append(f"{name} accuracy {scores['accuracy']:.3f} ({low:.2f} to {high:.2f})")
        if kept := self.scores.get("val", {}).get("kept_share"):
            parts.append(f"keeps {kept:.0%} of the words")
        return ", ".join(parts)

    def against_baselines(self) -> list[str]:
        """Sentences that set the accuracy beside the baselines', where the card has those."""
        lines = []
        for split, scores in self.scores.items():
            if "tfidf_accuracy" not in scores:
                continue
            majority, tfidf = scores["majority_accuracy"], scores["tfidf_accuracy"]
            line = (
                f"On the {'validation' if split == 'val' else split} texts, the majority class"
                f" scores {majority:.3f} and a TF-IDF baseline {tfidf:.3f}."
            )
            if scores["accuracy"] <= min(majority, tfidf):
                line += " The model beats neither, so its explanations will say little."
            elif scores["accuracy"] <= majority:
                line += " The model does not beat the majority class."
            elif scores["accuracy"] <= tfidf:
                line += " The model does not beat TF-IDF."
            lines.append(line)
        return lines

    def to_json(self) -> str:
        return json.dumps({"version": FORMAT_VERSION, **asdict(self)}, indent=2) + "\n"

    @classmethod
    def load(cls, folder: Path, file: str = CARD_FILE) -> "Card":
        try:
            content = json.loads((folder / file).read_bytes())
            if content.pop("version") not in (1, FORMAT_VERSION):
                raise WordshapError(f"The model {folder.name} needs a newer wordshap.")
            content["labels"] = tuple(content["labels"])
            content["calibration"] = Calibration(**content["calibration"])
            return cls(**content)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise WordshapError(f"The model {folder.name} has a damaged {file}.") from error
