"""Estimates from gradients what each player's joining or leaving would change."""

import numpy as np
import torch

from ..models import Model
from ..models.backends.devices import batch_tokens
from ..models.backends.network import NetworkBackend, plain_failure
from ..models.backends.patching import AttentionRecorder, SwappedPass, swap_effects
from ..models.encoders.tokens import TokenSegment
from .gradients import differentiable_worth
from .inputs import SubstitutedSegments, present_words
from .players import ALWAYS_PRESENT
from .readout import Readout
from .segment_games import SegmentGame


def toggle_effects(
    model: Model, game: SegmentGame, coalitions: np.ndarray, readout: Readout
) -> tuple[np.ndarray, np.ndarray]:
    """Each coalition's scores, and how toggling each player would move the readout there."""
    assert isinstance(model.backend, NetworkBackend)
    tokens = len(_only_segment(game)[0].row) * model.encoder.inputs_per_row
    at_once = max(batch_tokens(model.backend.device) // 2 // tokens, 1)
    batches = np.split(coalitions, range(at_once, len(coalitions), at_once))
    with torch.inference_mode(False), plain_failure("a backward pass"):
        scores, effects = zip(
            *(_batch(model, game, each, readout) for each in batches), strict=True
        )
    return np.concatenate(scores), np.concatenate(effects)


def _only_segment(game: SegmentGame) -> tuple[TokenSegment, np.ndarray]:
    """The game's segment, and the player of each of its words."""
    assert isinstance(game.inputs, SubstitutedSegments)
    (segment,), (players,) = game.inputs.segments, game.inputs.players
    assert isinstance(segment, TokenSegment)
    return segment, players


def _batch(
    model: Model, game: SegmentGame, coalitions: np.ndarray, readout: Readout
) -> tuple[np.ndarray, np.ndarray]:
    backend = model.backend
    assert isinstance(backend, NetworkBackend)
    segment, players = _only_segment(game)
    first, stop = segment.owners.T
    player_of_token = np.where(first < stop, players.take(first, mode="clip"), ALWAYS_PRESENT)

    def batches(chosen: np.ndarray) -> list[torch.Tensor]:
        """A row may make several inputs, as it does for each of a zero-shot model's labels."""
        rows = model.encoder.masked(segment, present_words(chosen, players))
        inputs, step = model.encoder.network_inputs(rows), model.encoder.inputs_per_row
        return [
            torch.tensor(np.array(inputs[at::step]), device=backend.device) for at in range(step)
        ]

    passes, raw = [], []
    with torch.enable_grad():
        for batch in batches(coalitions):
            embedded = backend.embed(batch).detach().requires_grad_()
            with AttentionRecorder() as recorder:
                raw.append(backend.forward_embedded(embedded, batch).float())
            passes.append(recorder.layers)
        scores = model.head.scores(torch.stack(raw, dim=1))
        outputs = [layer.output for layers in passes for layer in layers]
        gradients = iter(torch.autograd.grad(differentiable_worth(scores, readout).sum(), outputs))

    by_token = torch.zeros(len(coalitions), len(segment.row), device=backend.device)
    with torch.no_grad():
        for layers, batch in zip(passes, batches(~coalitions), strict=True):
            same_player = _same_player(player_of_token, batch.shape[1]).to(backend.device)
            with SwappedPass(layers, same_player) as swapped:
                backend.forward(batch)
            for real, new in zip(layers, swapped.layers, strict=True):
                effects = swap_effects(real, new, next(gradients), same_player)
                by_token += effects[:, : len(segment.row)]
    membership = player_of_token[:, None] == np.arange(game.size)
    return scores.detach().cpu().double().numpy(), by_token.cpu().double().numpy() @ membership


def _same_player(player_of_token: np.ndarray, length: int) -> torch.Tensor:
    """Tokens x tokens. A token of no player, such as a hypothesis's, goes with itself alone."""
    players = np.pad(
        player_of_token, (0, length - len(player_of_token)), constant_values=ALWAYS_PRESENT
    )
    same = (players[:, None] == players) & (players != ALWAYS_PRESENT)
    return torch.from_numpy(same | np.eye(length, dtype=bool))
