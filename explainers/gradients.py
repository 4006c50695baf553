"""The slope of the explained number as words fade in from the mask."""

from collections.abc import Callable

import numpy as np
import torch
from torch.utils.checkpoint import checkpoint

from ..models import Encoding, Model
from ..models.backends.devices import batch_tokens
from ..models.backends.network import NetworkBackend
from ..models.encoders.tokens import TokenSegment
from .players import Players
from .readout import Readout


def gradients(
    model: Model,
    encoding: Encoding,
    players: Players,
    readout: Readout,
    presence: np.ndarray,
    on_batch: Callable[[int], None],
) -> np.ndarray:
    """One row of slopes for each row of ``presence``. ``on_batch`` is told each batch's size."""
    assert isinstance(model.backend, NetworkBackend)
    device = model.backend.device

    def segment_scores(segment: TokenSegment, levels: torch.Tensor) -> torch.Tensor:
        masked = model.encoder.masked(segment, np.zeros((1, len(segment.words)), dtype=bool))[0]
        player_of_token = players.of_word[segment.places].take(segment.owners[:, 0], mode="clip")
        # The last column is for the words that are always present.
        with_fixed = torch.nn.functional.pad(levels, (0, 1), value=1.0)
        return model.blended_scores(masked, segment.row, with_fixed[:, player_of_token])

    def text_scores(levels: torch.Tensor) -> torch.Tensor:
        total = torch.zeros(len(levels), len(model.labels), device=device)
        for segment, weight in zip(encoding.segments, encoding.weights.tolist(), strict=True):
            assert isinstance(segment, TokenSegment)
            if len(encoding.segments) == 1:
                own = segment_scores(segment, levels)
            else:  # recomputing each segment in the backward pass keeps memory flat
                own = checkpoint(segment_scores, segment, levels, use_reentrant=False)
            total = total + weight * own
        return total

    longest = max(len(segment.row) for segment in encoding.segments) * model.encoder.inputs_per_row
    slopes = []
    # cuDNN differentiates an LSTM only in training mode.
    with (
        torch.inference_mode(False),
        torch.enable_grad(),
        torch.backends.cudnn.flags(enabled=False),
    ):
        rows = torch.tensor(presence, dtype=torch.float32, device=device)
        for batch in rows.split(max(batch_tokens(device) // longest, 1)):
            on_batch(len(batch))
            levels = batch.clone().requires_grad_()
            worth = differentiable_worth(text_scores(levels), readout)
            slopes.append(torch.autograd.grad(worth.sum(), levels)[0].cpu().numpy())
    return np.concatenate(slopes, dtype=float)


def differentiable_worth(scores: torch.Tensor, readout: Readout) -> torch.Tensor:
    """The readout, in PyTorch."""
    if readout.scale == "score":
        return scores[:, readout.target]
    margins = scores @ scores.new_tensor(readout.margins(np.eye(scores.shape[1])))
    log_odds = -margins.logsumexp(dim=1)
    return log_odds if readout.scale == "log-odds" else log_odds.sigmoid()
