"""Each family's real architecture and tokenizer class, tiny and with random weights."""

import copy
from functools import cache

import torch
import transformers as tf

import wordshap

SIZE = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}
BART = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "init_std": 0.3}
FAMILIES = {
    "bert": (tf.BertTokenizer, SIZE),
    "distilbert": (
        tf.DistilBertTokenizer,
        {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 32},
    ),
    "roberta": (tf.RobertaTokenizer, SIZE),
    "xlm-roberta": (tf.XLMRobertaTokenizer, SIZE),
    "bart": (tf.RobertaTokenizer, BART | {"encoder_ffn_dim": 32, "decoder_ffn_dim": 32}),
    "gpt2": (tf.GPT2Tokenizer, {"n_embd": 32, "n_layer": 2, "n_head": 2}),
}
RARER_FAMILIES = {
    "t5": (
        tf.T5Tokenizer,
        {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 1, "decoder_start_token_id": 0},
    ),
    "llama": (tf.GPT2Tokenizer, SIZE),
    "mamba": (tf.GPT2Tokenizer, {"hidden_size": 16, "num_hidden_layers": 1, "state_size": 4}),
    "mistral": (tf.GPT2Tokenizer, SIZE | {"num_key_value_heads": 1, "sliding_window": 5}),
    "longformer": (tf.RobertaTokenizer, SIZE | {"attention_window": 8}),
    "xlnet": (tf.XLNetTokenizer, {"d_model": 32, "n_layer": 1, "n_head": 2, "d_inner": 32}),
    "funnel": (
        tf.FunnelTokenizer,
        {"d_model": 32, "n_head": 2, "d_head": 16, "d_inner": 32, "block_sizes": [1, 1, 1]},
    ),
}
NLI = {"id2label": {0: "contradiction", 1: "entailment", 2: "neutral"}}
NLI["label2id"] = {label: place for place, label in NLI["id2label"].items()}


@cache
def _trained(tokenizer_class):
    corpus = [review.text for review in wordshap.load_dataset("sample")] + ['(a). "b" </>|'] * 99
    return tokenizer_class().train_new_from_iterator(corpus, 900, show_progress=False)


def tiny(family, labels=3, auto=tf.AutoModelForSequenceClassification, seed=0, **more):
    """A network in evaluation mode, and its tokenizer."""
    tokenizer_class, size = (FAMILIES | RARER_FAMILIES)[family]
    tokenizer = copy.deepcopy(_trained(tokenizer_class))
    ids = {f"{n}_token_id": getattr(tokenizer, f"{n}_token_id") for n in ("pad", "bos", "eos")}
    positions = {} if family in ("xlnet", "t5", "funnel") else {"max_position_embeddings": 48}
    config = tf.AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        num_labels=labels,
        **{"initializer_range": 0.3} | positions | size | ids | more,
    )
    torch.manual_seed(seed)
    return auto.from_config(config).eval(), tokenizer


def build(folder, family, labels=3, **more):
    """As ``tiny``, and saved in the folder."""
    network, tokenizer = tiny(family, labels, **more)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return network, tokenizer


def own_logits(network, tokenizer, *texts):
    """What transformers gives for one text or a pair."""
    with torch.no_grad():
        return network(**tokenizer(*texts, return_tensors="pt")).logits[0]
