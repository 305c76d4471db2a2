"""Each kind of candidate is in every table that has a row for each."""

import re

from igtassist.models.ranking import predictions
from igtassist.models.ranking.arrays import ints
from igtassist.models.ranking.candidates.kinds import GlossSource, ParseKind, limits_for
from tests.helpers import ROOT


def test_each_kind_of_parse_has_limits_that_shrink_as_a_word_is_seen_more():
    limits = limits_for(ints([0, 1, 2, 3, 5, 6, 100]))
    assert limits.shape[1] == len(ParseKind)
    assert limits[:, ParseKind.KNOWN_ROOT].tolist() == [14, 8, 6, 4, 4, 0, 0]


def test_the_review_has_words_for_each_kind_and_source():
    assert set(predictions.EVIDENCE_OF_KIND) == set(ParseKind)
    assert set(predictions.EVIDENCE_OF_SOURCE) == set(GlossSource) - {GlossSource.HYPOTHESIS}
    script = (ROOT / "igtassist/app/static/evidence.js").read_text("utf-8")
    phrases = script.partition("const SOURCES")[2].partition("};")[0]
    used = {*predictions.EVIDENCE_OF_KIND.values(), *predictions.EVIDENCE_OF_SOURCE.values()}
    assert used <= set(re.findall(r"(?m)^  (\w+):", phrases))
