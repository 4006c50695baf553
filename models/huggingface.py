"""Builds a model from a transformers network: a classifier, a zero-shot one, or a prompted one."""

import re
from itertools import permutations
from typing import Any

import torch
import transformers

from ..data import Document
from ..errors import WordshapError
from ..progress import Progress, silent
from .backends.language_models import CausalBackend, Seq2SeqBackend
from .backends.sequence_classifier import SequenceClassifierBackend
from .encoders.base import Encoder
from .encoders.hypotheses import HypothesisEncoder
from .encoders.tokenization import WordTokenizer
from .encoders.tokens import Segmentation, TokenEncoder
from .encoders.whole_texts import PromptEncoder, PythonTokenizerEncoder
from .heads import EntailmentHead, Head, LogitHead
from .hub import Location
from .model import Model
from .pretrained import CLASSIFIER, has_adapter, load_config, load_pretrained
from .settings import EVIDENCE
from .task import DEFAULT_TEMPLATE, Task

_USUAL_POSITIONS = 512
_MOST_PROMPT_TOKENS = 8_192  # for a network whose positions are relative, and set no limit
_OTHER_TASKS = {
    "ForTokenClassification": "labels each token",
    "ForMultipleChoice": "chooses among several answers",
    "ForQuestionAnswering": "finds an answer's span",
    "ForImageClassification": "classifies images",
    "ForAudioClassification": "classifies sound",
    "ForNextSentencePrediction": "predicts whether one sentence follows another",
}
_LANGUAGE_MODEL = re.compile("ForCausalLM|LMHeadModel|ForConditionalGeneration")
_LOAD_IT_YOURSELF = "Load it with its own class, and give load_model the network and tokenizer."
_PAIR_LABEL = re.compile("entail|duplicate|equivalent|paraphrase", re.IGNORECASE)
_HARMLESS_WEIGHTS = re.compile(r"pooler|^cls\.|lm_head|vocab_|predictions|position_ids|attn\.")
"""What checkpoints keep from pre-training, though a classifier does not use it."""


def load_huggingface(
    name: str, location: Location, task: Task, device: torch.device, progress: Progress = silent
) -> Model:
    config = load_config(name, location)
    if task.prompt is not None:
        auto_class = (
            "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
        )
    else:
        auto_class = CLASSIFIER
    # An adapter may bring a head for another task than its base's.
    architectures = [] if has_adapter(location) else config.architectures or []
    for architecture in architectures:
        check_architecture(name, architecture, task)
        if not hasattr(transformers, architecture):
            raise WordshapError(
                f"{name} was saved from the class {architecture}, which transformers does not have."
                f" {_LOAD_IT_YOURSELF}"
            )
    network, tokenizer, missing, unused = load_pretrained(name, auto_class, location, progress)
    if missing:
        raise WordshapError(
            f"{name} has no trained classification head, so its answers would be random. Choose a"
            " fine-tuned classifier, or fine-tune this one with `wordshap train bert --base`."
        )
    ignored = sorted(key for key in unused if not _HARMLESS_WEIGHTS.search(key))
    if ignored and type(network).__name__ not in architectures:
        raise WordshapError(
            f"{name} has weights that {type(network).__name__} would ignore, such as {ignored[0]}."
            f" {_LOAD_IT_YOURSELF}"
        )
    if EVIDENCE in network.config.id2label.values():
        raise WordshapError(f"The model {name} is damaged: its card.json is missing.")
    return huggingface_model(name, network.to(device), tokenizer, task)


def check_architecture(name: str, architecture: str, task: Task) -> None:
    """Refuse a network that is made for another task, saying what it is and what would work."""
    for ending, job in _OTHER_TASKS.items():
        if architecture.endswith(ending):
            raise WordshapError(
                f"{name} {job} ({architecture}), so it has no one answer for a text. Choose a"
                " sequence classifier, or wrap this one in a function from texts to scores."
            )
    is_language_model = bool(_LANGUAGE_MODEL.search(architecture))
    if is_language_model and task.prompt is None:
        raise WordshapError(
            f"{name} is a language model. Give it labels to choose from and a prompt, such as"
            ' labels=["yes", "no"] and prompt="Review: {text}\\nDid they like it?".'
        )
    if task.prompt is not None and not is_language_model:
        raise WordshapError(
            f"{name} is not a causal or sequence-to-sequence language model ({architecture}), so it"
            " takes no prompt."
        )


def huggingface_model(name: str, network: Any, tokenizer: Any, task: Task) -> Model:
    """The network becomes the model's own, and its modules are changed."""
    if task.prompt is not None:
        return _prompted(name, network, tokenizer, task)
    if task.labels is not None:
        return _zero_shot(name, network, tokenizer, task, task.labels)
    if task.template is not None:
        raise WordshapError("A template needs labels to put in it.")
    return HuggingFaceClassifier(name, network, tokenizer, task)


class HuggingFaceClassifier(Model):
    """Its head is the one that transformers' pipeline would choose, unless the task says which."""

    def __init__(self, name: str, network: Any, tokenizer: Any, task: Task) -> None:
        config = network.config
        labels = [str(config.id2label[index]) for index in range(config.num_labels)]
        is_regression = config.problem_type == "regression"
        independent = config.problem_type == "multi_label_classification"
        if task.multi_label is not None:
            independent = task.multi_label
        head: Head = LogitHead(labels, independent=independent)
        if is_regression if task.scores is None else task.scores:
            is_number = is_regression or len(labels) == 1
            head = Head(labels, independent=independent or is_number, classifies=not is_number)
        encoder: Encoder
        if tokenizer.is_fast:
            segmentation = _segmentation(network, tokenizer, task)
            encoder = TokenEncoder(word_tokenizer(tokenizer), segmentation)
        else:
            encoder = PythonTokenizerEncoder(tokenizer, _positions(network, tokenizer))
        super().__init__(name, encoder, SequenceClassifierBackend(network), head)
        is_cross_encoder = any(
            hasattr(config, mark)
            for mark in ("sbert_ce_default_activation_function", "sentence_transformers")
        )
        self.expects_pairs = is_cross_encoder or any(map(_PAIR_LABEL.search, labels))
        is_unnamed = labels == ["LABEL_0"] and config.problem_type is None
        self._may_be_a_number = is_unnamed and task.scores is None

    def notes(self, document: Document) -> list[str]:
        notes = super().notes(document)
        if self._may_be_a_number:
            notes.append(
                "The model does not say whether its one output is a logit or a number. Like"
                " transformers' pipeline, the probability is its sigmoid. The scale score shows the"
                " output itself."
            )
        return notes


def _zero_shot(
    name: str, network: Any, tokenizer: Any, task: Task, labels: tuple[str, ...]
) -> Model:
    classes = network.config.id2label.items()
    entailments = [place for place, label in classes if label.lower().startswith("entail")]
    if not entailments or not tokenizer.is_fast:
        raise WordshapError(
            f"{name} cannot take labels of your own. That needs an NLI model, which has a class"
            " called entailment, or a language model with a prompt."
        )
    template = DEFAULT_TEMPLATE if task.template is None else task.template
    if "{}" not in template:
        raise WordshapError("The template must hold {}, which is where each label will go.")
    encoder = HypothesisEncoder(
        word_tokenizer(tokenizer),
        _segmentation(network, tokenizer, task),
        [template.replace("{}", label) for label in labels],
    )
    head = EntailmentHead(labels, entailments[0], independent=bool(task.multi_label))
    return Model(name, encoder, SequenceClassifierBackend(network), head)


def _prompted(name: str, network: Any, tokenizer: Any, task: Task) -> Model:
    if len(labels := task.labels or ()) < 2 or task.multi_label or task.template is not None:
        raise WordshapError("A prompt needs two or more labels to choose from, and no template.")
    config = network.config.get_text_config()
    positions = getattr(config, "max_position_embeddings", None) or _MOST_PROMPT_TOKENS
    encoder = PromptEncoder(tokenizer, positions, str(task.prompt))
    end = encoder.tokenizer.eos_token_id
    if network.config.is_encoder_decoder:
        targets = encoder.tokenizer(text_target=list(labels))["input_ids"]
        label_tokens = [ids[:-1] if ids[-1] == end else ids for ids in targets]
    else:
        label_tokens = [encoder.continuation(label) for label in labels]
    if not all(label_tokens) or len(set(map(tuple, label_tokens))) < len(labels):
        raise WordshapError(f"The tokenizer of {name} cannot tell these labels apart.")
    if any(longer[: len(ids)] == ids for ids, longer in permutations(label_tokens, 2)):
        # Else "good" would include "good enough", and could never lose to it.
        label_tokens = [[*ids, end] for ids in label_tokens]
    encoder.most_tokens -= max(map(len, label_tokens))
    backend = (
        Seq2SeqBackend(network, label_tokens)
        if network.config.is_encoder_decoder
        else CausalBackend(network, label_tokens, encoder.opening())
    )
    model = Model(name, encoder, backend, LogitHead(labels))
    model.expects_pairs = encoder.takes_pairs
    return model


def word_tokenizer(tokenizer: Any, respell: bool = False) -> WordTokenizer:
    return WordTokenizer(
        tokenizer.backend_tokenizer,
        tokenizer.mask_token_id,
        tokenizer.unk_token_id,
        respell=respell,
        uses_types="token_type_ids" in tokenizer.model_input_names,
    )


def window(network: Any, tokenizer: Any) -> int:
    """How many tokens of one text fit in an input, beside the control tokens."""
    return _positions(network, tokenizer) - int(tokenizer.num_special_tokens_to_add())


def _segmentation(network: Any, tokenizer: Any, task: Task) -> Segmentation:
    size = window(network, tokenizer)
    if task.truncate_at is None:
        return Segmentation(size)
    size = min(size, task.truncate_at - tokenizer.num_special_tokens_to_add())
    return Segmentation(size, truncates=True)


def _positions(network: Any, tokenizer: Any) -> int:
    stated = getattr(network.config.get_text_config(), "max_position_embeddings", None) or 0
    positions = stated if stated > 0 else _USUAL_POSITIONS
    embeddings: Any = getattr(network.base_model, "embeddings", None)
    if hasattr(embeddings, "position_embeddings") and hasattr(embeddings, "padding_idx"):
        positions -= embeddings.padding_idx + 1  # RoBERTa counts from after the padding id
    return int(min(positions, tokenizer.model_max_length))
