"""The invented language that the prior's probe uses, which has something of all that the engine handles."""

import igtassist
from igtassist.models.examples import example_of
from tests.helpers import ROOT

CORPUS = ROOT / "scripts/invented_corpus.txt"

SENTENCES = igtassist.read(CORPUS)[0].sentences
LABELS_CHANGE = 70  # from this sentence on, ACC is written OBJ
EXAMPLES = [example_of(sentence, segmented=True) for sentence in SENTENCES]
