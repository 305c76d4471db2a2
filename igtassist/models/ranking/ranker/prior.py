"""The network's shipped weights, trained once on other languages by scripts/train_prior.py.

Beside them the file has a *probe*: what each feature computed, on one small corpus, when they were trained. A test
compares that with what the features compute now.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import safetensors.numpy

from igtassist.models.ranking.arrays import Array

PATH = Path(__file__).with_name("prior.safetensors")


def save(weights: Mapping[str, Array], probe: Mapping[str, float], path: Path) -> None:
    path.write_bytes(safetensors.numpy.save(dict(weights), metadata={"probe": json.dumps(probe)}))


@cache
def load() -> dict[str, Array]:
    return safetensors.numpy.load(PATH.read_bytes())


def stored_probe(path: Path = PATH) -> dict[str, float]:
    with safetensors.safe_open(path, "numpy") as file:
        probe: dict[str, float] = json.loads(file.metadata()["probe"])
    return probe
