"""Real files come home from FLEx with their analyses."""

import pytest

from tests.helpers import IS_LONG_RUN, needs_shared
from tests.workflows.merge.round_trip import STRIPPINGS, glossed_files, round_trip

pytestmark = needs_shared
_SMALL = ("sanzhi-mill", "rl1-2", "goemai", "poio", "slexil")
FILES = [path for path in glossed_files() if IS_LONG_RUN or any(name in path.name for name in _SMALL)]


@pytest.mark.parametrize("stripping", STRIPPINGS if IS_LONG_RUN else ("analyses", "tiers"))
@pytest.mark.parametrize("source", FILES, ids=lambda path: path.name)
def test_the_analyses_arrive_and_the_rest_are_listed(tmp_path, source, stripping):
    figures, _, _ = round_trip(source, tmp_path, stripping)
    analyses, arrived, listed = (figures.pop(name, 0) for name in ("analyses", "arrived", "listed"))
    assert arrived >= 0.95 * analyses and arrived + listed == analyses
    assert not +figures
