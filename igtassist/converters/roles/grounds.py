"""What a role rests on, and when a conventional name is borne out by the structure."""

from enum import StrEnum

from igtassist.converters.roles.evidence import Proposal
from igtassist.converters.roles.names import Role, family

_FEWEST_ROWS = 3  # with fewer, a line that is out of step may just have a slip in it
_MOST = 0.6


class Ground(StrEnum):
    """Each prevails over those after it."""

    USER = "it was given this role"  # with --tier, or when igtassist wrote to the file
    DECLARATION = "the file declares it"
    CONVENTION = "it has the usual name, and the structure bears that out"
    EVIDENCE = "the evidence is for it"

    @property
    def rank(self) -> int:
        """Higher for those that prevail."""
        return -list(Ground).index(self)


def is_conventional(proposal: Proposal) -> bool:
    """Whether a filled track is named for a role, and stands and runs as a track of that role does."""
    own, role = proposal.own, family(proposal.role)
    if not own.size or own.named is not role:
        return False
    if role is Role.NOTE:
        return True
    if role is Role.TRANSLATION:
        return not own.numbering and proposal.respells_base < _MOST
    if role is Role.MORPH:
        return _cuts_base(proposal)
    if role is Role.GLOSS:
        return _analyses_base(proposal) and max(own.categorial, own.morph_types, own.figures) < _MOST
    if role is Role.CATEGORY:
        return _analyses_base(proposal) and not own.gloss_language and own.figures < _MOST
    return False


def _cuts_base(proposal: Proposal) -> bool:
    if proposal.own.phones or proposal.adds_labels or (proposal.in_lines and proposal.own.fanout > 1):
        return False
    is_respelled = proposal.measure(lambda c: c.has_other_letters) and not proposal.cut
    return bool(proposal.measure(lambda c: c.is_spelled_alike)) and not is_respelled


def _analyses_base(proposal: Proposal) -> bool:
    rows = proposal.measure(lambda c: len(c.rows))
    if not rows or proposal.hangs_elsewhere or proposal.copies_base > _MOST:
        return False
    return rows < _FEWEST_ROWS or proposal.measure(lambda c: c.keeps_step) > _MOST
