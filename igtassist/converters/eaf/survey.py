"""What is known of each tier before its role is settled: what the user said, its name and its content."""

from collections.abc import Callable, Iterable

from igtassist.converters import clues
from igtassist.converters.document import ReadOptions
from igtassist.converters.eaf.evidence import Evidence
from igtassist.converters.eaf.layout import FLEX_NAME, without_speaker
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.igt import language_tags


def _flex_role(tier: Tier) -> str:
    """A name from ELAN's FLEx import, on a tier of the shape that goes with it, leaves no doubt."""
    named = FLEX_NAME.fullmatch(tier.id)
    if not named or named[3] != "txt":
        return ""
    if named[2] == "phrase":
        return "text" if tier.timed else ""
    well_placed = named[2] == "word" or (tier.parent and _flex_role(tier.parent) == "word")
    return named[2] if tier.divides and well_placed else ""


class Survey:
    def __init__(
        self,
        file: TierFile,
        options: ReadOptions,
        pinned: dict[str, str],
        known: dict[str, str],
        evidence: Callable[[Tier], Evidence],
    ) -> None:
        self.file, self.known, self.of = file, known, evidence
        self.gloss_language = language_tags.primary(options.gloss_language)
        self.told = {
            tier: clues.forced(tier.id, options.tiers) or pinned.get(tier.id) or _flex_role(tier) for tier in file.tiers
        }
        self.doubts: list[str] = []

    def hint(self, tier: Tier) -> str:
        role = self.told[tier] or (clues.hint(tier.id) if tier.filled else self._hint_when_empty(tier))
        return "gloss" if role in ("word-gloss", "other gloss") else role

    def _hint_when_empty(self, tier: Tier) -> str:
        """Its name says more than its type, and what the corpus has shown of either says more than their spelling."""
        return (
            self.known.get(without_speaker(tier))
            or clues.hint(tier.id)
            or self.known.get("type " + tier.type_id)
            or clues.hint(tier.type_id.replace("type", " "))
        )

    def open_to(self, role: str, tiers: Iterable[Tier]) -> list[Tier]:
        """The tiers that the user gave this role or, if there are none, those with no role given."""
        tiers = [tier for tier in tiers if not self.of(tier).is_review]
        named = [
            tier for tier in tiers if self.told[tier] == role or (role == "gloss" and self.told[tier] == "word-gloss")
        ]
        return named or [tier for tier in tiers if not self.told[tier]]

    def doubt(self, role: str, tiers: list[Tier]) -> None:
        self.doubts.append(" or ".join(f'--tier "{role}={tier.id}"' for tier in tiers))
