"""What a user can choose about a model. This module is light enough for `--help`."""

from collections.abc import Callable
from dataclasses import dataclass

DEVICES = ("auto", "cpu", "cuda")
# Each engine's module and class. They are imported on demand, because some of them need torch.
ENGINES = {
    "default": "igtassist.models.ranking.engine:RankingEngine",
    "hard-attention": "igtassist.models.papers.hard_attention:HardAttentionEngine",
    "translation-attention": "igtassist.models.papers.translation_attention:TranslationAttentionEngine",
    "baseline": "igtassist.models.papers.baseline:BaselineEngine",
    "lookup": "igtassist.models.lookup:LookupEngine",
}

# Called with the name of a stage, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The progress report that shows nothing."""


@dataclass(frozen=True)
class Settings:
    engine: str = "default"
    translation_encoder: str = ""  # a hub name or a folder; "" trains a small encoder with the model
    ensemble: int = 1
    seed: int = 0
    device: str = "auto"
    # Parts of the default engine that can be switched off, to measure what they are worth.
    prior: bool = True
    adaptation: bool = True
    hard_attention: bool = True
    translation_attention: bool = True
