"""Integrated gradients (Sundararajan et al. 2017) from Captum, from the masked text to the real."""

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch.utils.checkpoint import checkpoint

from ...errors import WordshapError
from ...models.tokens import BATCH_TOKENS, DEVICE, TokenClassifier, TokenSegment
from ...options import Options
from ..game import Game, SegmentGame
from ..readout import Readout
from .estimate import Estimate, Preview

_STEPS, _MOST_STEPS = 50, 1000


def integrated_gradients(
    game: Game, readout: Readout, options: Options, preview: Preview
) -> Estimate:
    model = game.model
    if not (isinstance(model, TokenClassifier) and model.takes_embeddings):
        raise WordshapError(
            f"{model.name} gives no gradients for its words: choose another method."
        )
    if game.removal.name != "mask":
        raise WordshapError(
            "Integrated gradients start from the masked text, so they need the removal rule mask,"
            " and a model with a mask token."
        )
    steps = game.expected = min(options.budget or _STEPS, _MOST_STEPS)

    def segment_logits(part: SegmentGame, presence: torch.Tensor) -> torch.Tensor:
        """The logits with each unit's embeddings moved that far from the mask's to their own."""
        segment = part.segment
        assert isinstance(segment, TokenSegment)
        masked = model.masked(segment, np.zeros((1, len(segment.words)), dtype=bool))[0]
        with torch.no_grad():
            start, end = model.embed(torch.from_numpy(np.stack([masked, segment.row])).to(DEVICE))
        unit_of_word = np.repeat(np.arange(part.size), part.unit_sizes)
        unit_of_token = unit_of_word.take(segment.owners[:, 0], mode="clip")
        return model.logits_from(start + presence[:, unit_of_token, None] * (end - start))

    def output(presence: torch.Tensor) -> torch.Tensor:
        game.progress(game.evaluations / steps, f"Asking {model.name}")
        total = torch.zeros(len(presence), len(model.labels), device=DEVICE)
        for part in game.segments:
            part.asked += len(presence)
            # Recomputing each segment in the backward pass keeps memory flat on long texts.
            own = checkpoint(segment_logits, part, presence[:, part.players], use_reentrant=False)
            total = total + part.weight * own
        rivals = torch.tensor(readout.margins(np.eye(len(model.labels)))).to(total)
        log_odds = -(total @ rivals).logsumexp(dim=1)
        return log_odds if readout.scale == "log-odds" else log_odds.sigmoid()

    longest = max(len(part.segment.row) for part in game.segments)
    # cuDNN differentiates an LSTM only in training mode.
    with torch.backends.cudnn.flags(enabled=False):
        values = IntegratedGradients(output).attribute(
            torch.ones(1, game.size, device=DEVICE),
            n_steps=int(steps),
            internal_batch_size=max(BATCH_TOKENS // longest, 1),
        )
    return Estimate(values[0].detach().double().cpu().numpy())
