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
    """Weight of the loss that teaches which sentences or words are the human rationale."""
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
    """A version 1 card names only some of these, so the others' defaults must stay as they are."""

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
    dilated_layers: int = 0
    """A CNN's further layers, each of which sees three times as far as the one before."""
    heads: int = 2
    directed_attention: bool = False
    """Half of a Transformer's heads look back and half look ahead, some near and some far."""
    smoothing: int = 5
    """The generator's logits are averaged over this many neighbours, so that it keeps phrases."""
    keeps_a_word: bool = False
    """Whether the generator keeps each segment's best word even if it would rather keep none."""
    dropped_positions_vote: bool = False
    """Whether the encoder pools over every position of the masked text, as in Lei et al.

    This gives a dropped word a gradient, so that it can come back.
    """

    teacher: str | None = None
    """A sentiment classifier that labels phrases to learn from, if it has the same classes."""
    dropout: float = 0.3
    mask_noise: float = 0.0
    """Scale of the logistic noise on the mask's logits in training. At 1, masks are sampled."""
    text_scale: float = 0.5
    """The sum of a text's votes is trained times this, over the root of the text's length."""
    selection: float = 3.0
    """Weight of the penalty on the distance between each text's kept share and its target."""
    selection_power: int = 2
    """That distance is raised to this power. The thesis's penalty has 1, and a target of 0."""
    kept_target: float = 0.25
    phrase_kept_target: float = 0.45
    """The target for phrases and single sentences, which have few words to spare."""
    continuity: float = 0.1
    """Weight of the penalty on the mean change between neighbours in the mask."""
    free_epochs: float = 2
    """At first the encoder learns alone: until it has, dropping every word costs nothing."""
    ramp_epochs: float = 3
    """After the free epochs, both penalties grow from zero to their full weight over these."""
    epochs: int = 9
    batch_size: int = 16
    learning_rate: float = 2e-3
    seed: int = 0

    def twin(self) -> "RationaleSettings":
        """The zero_intrinsic twin: everything the same, with both penalties at zero."""
        return replace(self, selection=0.0, continuity=0.0)
