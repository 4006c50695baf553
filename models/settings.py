"""All that decides how a model is built and trained. A model's card keeps a copy."""

from dataclasses import dataclass, replace

EVIDENCE = "(evidence)"
"""The output that says how much a sentence counts. It is no class."""
BERT_TINY = "google/bert_uncased_L-2_H-128_A-2"
DISTILBERT_SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
BODIES = ("cnn", "lstm", "transformer")
KEPT_RANGE = (0.05, 0.60)
"""A generator that keeps all or nothing explains nothing."""


@dataclass(frozen=True)
class BertSettings:
    base: str = BERT_TINY
    by_sentence: bool = False
    """Score each sentence by itself and add the scores, in place of reading whole windows."""
    respell: bool = False
    """Give the tokenizer ERASER's spelling: lower case, ``does n't``."""
    teacher: str | None = None
    """A classifier to imitate, if it has the same classes, on phrases from the training texts."""
    tune_teacher: bool = False
    """Also imitate a copy of the teacher that was first fine-tuned on the same task."""
    rationale_weight: float = 0.0
    """Weight of the loss that teaches which sentences hold a human rationale."""
    text_weight: float = 1.0
    """Weight of the loss on whole texts' labels."""
    text_scale: float = 4.0
    """Reading by sentence, the sum of logits is trained times this, over the root of the length."""
    masked_share: float = 0.15
    """Share of inputs shown with words masked, as SHAP will show them."""
    dropout: float = 0.1
    frozen_layers: int = 0
    """If not zero, the embeddings and this many of the first layers are left as they are."""
    epochs: int = 5
    batch_size: int = 32
    learning_rate: float | None = None
    """By default 5 over the square of the base's width, so smaller for larger bases."""
    seed: int = 0


@dataclass(frozen=True)
class RationaleSettings:
    body: str = "cnn"
    by_sentence: bool = True
    """Score each sentence by itself and add the scores. The thesis reads one sequence."""
    input_size: int = 3000
    vocabulary_size: int = 14_000
    embedding_size: int = 64
    embeddings_from: str | None = BERT_TINY
    """The model whose word vectors start the trainable embeddings; None starts at random."""
    hidden_size: int = 48
    layers: int = 1
    heads: int = 2
    dropout: float = 0.3
    selection: float = 3.0
    """Weight of the squared distance between the share of kept words and its target."""
    kept_target: float = 0.25
    continuity: float = 0.1
    """Weight of the penalty on the mean change between neighbours in the mask."""
    free_epochs: int = 2
    ramp_epochs: int = 3
    """Over these, the target falls from all words to ``kept_target`` and continuity comes in."""
    epochs: int = 9
    batch_size: int = 16
    learning_rate: float = 2e-3
    seed: int = 0

    def twin(self) -> "RationaleSettings":
        """The zero_intrinsic twin: everything the same, with both penalties at zero."""
        return replace(self, selection=0.0, continuity=0.0)
