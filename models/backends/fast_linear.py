"""Linear layers that multiply through oneDNN when scoring on a CPU.

PyTorch sends float32 products to MKL, which runs at half speed on AMD processors. oneDNN ships in
the same wheel and gives the same numbers up to rounding.
"""

import torch

_LEAST_NUMBERS = 32_768  # below this, converting the input costs more than it saves


class _Linear(torch.nn.Linear):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        plain = input.dtype == torch.float32 and input.is_cpu and torch.is_inference_mode_enabled()
        if plain and input.numel() >= _LEAST_NUMBERS and not torch.is_autocast_enabled("cpu"):
            return super().forward(input.to_mkldnn()).to_dense()
        return super().forward(input)


def use_fast_linear_layers(network: torch.nn.Module) -> None:
    for module in network.modules():
        if type(module) is torch.nn.Linear and torch.backends.mkldnn.is_available():
            module.__class__ = _Linear
