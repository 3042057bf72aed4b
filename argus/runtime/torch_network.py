"""The PyTorch back end, for CUDA and for scoring a model while it trains."""

import torch

from argus.runtime.arrays import Array
from argus.runtime.model import StageModel


class TorchNetwork:
    def __init__(self, model: StageModel, device: str) -> None:
        self._device = device
        self._parts = model.to(device).parts()

    @torch.inference_mode()
    def __call__(self, part: str, /, **inputs: Array) -> list[Array]:
        tensors = {name: torch.tensor(array, device=self._device) for name, array in inputs.items()}
        outputs = self._parts[part].module(**tensors)
        return [output.cpu().numpy() for output in (outputs if isinstance(outputs, tuple) else [outputs])]
