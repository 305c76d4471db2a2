"""What all the networks need from torch: a device, a seed, and weights that move between machines."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from numpy.typing import NDArray

from igtassist.errors import IgtError
from igtassist.messages import remedies


def device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise IgtError("PyTorch finds no CUDA graphics card here.", remedies.USE_THE_CPU)
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def mover(target: torch.device) -> Callable[[NDArray[Any]], torch.Tensor]:
    return lambda array: torch.tensor(array, device=target)


@contextmanager
def deterministic() -> Iterator[None]:
    """A graphics card otherwise adds numbers up in any order."""
    strict = torch.are_deterministic_algorithms_enabled()
    warn_only = torch.is_deterministic_algorithms_warn_only_enabled()
    if torch.cuda.is_available():
        torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        if torch.cuda.is_available():
            torch.use_deterministic_algorithms(strict, warn_only=warn_only)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make training repeatable, and leave the caller's random state as it was."""
    with torch.random.fork_rng(), deterministic():
        torch.manual_seed(seed)
        yield


def weights(network: torch.nn.Module) -> dict[str, NDArray[Any]]:
    return {name: tensor.detach().cpu().contiguous().numpy() for name, tensor in network.state_dict().items()}


def load_weights(network: torch.nn.Module, arrays: Mapping[str, NDArray[Any]]) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
