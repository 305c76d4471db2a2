"""Parts and versions of real files get the roles of the whole file. `variations.py` runs this on all of them."""

import pytest

from tests.converters.roles.variations import variations, verdicts
from tests.helpers import CORPORA, every_other, needs_shared

FILES = (
    "toolbox/hinuq-pear.txt",
    "toolbox/kakabe.txt",
    "daakaka/texts.sfm",
    "doreco/sumi1235.eaf",
    "elan/slexil-wholeline-shaman.eaf",
    "elan/toolbox-goemai.eaf",
    "sigmorphon2023/Lezgi/lez-dev-track1-uncovered",
)


@needs_shared
@pytest.mark.parametrize("name", every_other(FILES))
def test_no_version_gets_other_roles(tmp_path, name):
    found = dict(verdicts(variations(CORPORA / name, tmp_path)))
    assert {version: verdict for version, verdict in found.items() if verdict != "same"} == {}
