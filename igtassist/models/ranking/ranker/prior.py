"""The network's shipped weights, trained once on other languages by scripts/train_prior.py."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import safetensors.numpy

from igtassist.models.ranking.arrays import Array
from igtassist.models.ranking.features.agreement import OF_AGREEMENT
from igtassist.models.ranking.features.table import OF_CHOICES, OF_SHAPES

PATH = Path(__file__).with_name("prior.safetensors")
FEATURES = [*OF_SHAPES, *OF_CHOICES, *OF_AGREEMENT]


def save(weights: Mapping[str, Array], path: Path) -> None:
    path.write_bytes(safetensors.numpy.save(dict(weights), {"features": "\n".join(FEATURES)}))


@cache
def load() -> dict[str, Array]:
    return safetensors.numpy.load(PATH.read_bytes())
