"""Merging analyses back into an ELAN file, in the browser."""

import igtassist
from tests.app.driving import choose, finished
from tests.workflows.merge.texts import STORY, changed, glossed, held, original, timed


def test_a_merge_keeps_ones_own_analyses_until_it_is_told_to_replace_them(serve, visit, tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    other, path = original(folder, name="a.eaf"), original(folder)
    before, mine = other.read_bytes(), changed(STORY, s2="kadın:lady su:water getir-di:bring-PST")
    igtassist.merge(glossed(tmp_path, timed(mine)), path)
    back = glossed(tmp_path, timed(STORY))
    address = serve()
    serve.workspace.start("Reading", lambda progress: serve.workspace.open([folder], progress))
    finished(address, "state")
    page = visit(address)
    page.select_option("#merge-into", label="story.eaf")
    choose(page, "Merge analyses in", "Up", back.name)
    assert "Kept 1 analysis of yours" in page.inner_text("#result") and held(path) == mine
    choose(page, "Replace mine", "Replace them")
    assert "Replaced 1 analysis" in page.inner_text("#result") and held(path) == STORY
    assert other.read_bytes() == before
