"""Reviewing a FLEx backup: what the new backup holds, and taking the work up again."""

import shutil

import pytest
from lxml import etree

import igtassist
from igtassist.converters.flex.project import confirming
from igtassist.igt import leipzig
from tests import flex_projects
from tests.flex_projects import USER, Project, Restored, data_of, nfd, records_of, saved, targets
from tests.helpers import words
from tests.workflows.flex_invariants import BACKUPS, check_confirmed, parsed, wordform_of
from tests.workflows.reviewer import Reviewer

PARSER = "5093d7d7-4f18-4aad-8c86-88389476df15"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def project():
    return flex_projects.with_hard_cases(Project())


@pytest.fixture
def path(project, tmp_path):
    return project.save(tmp_path / "p.fwbackup")


def analysed(path, form):
    """The morphs and the glosses of each token of a word."""
    tokens = (word for word in words(path) if word.form == form)
    return [(leipzig.segmentation(word.morphemes), leipzig.gloss_of(word)) for word in tokens]


def made(path, output):
    """The classes of the new objects."""
    return sorted(record.get("class") for record in check_confirmed(path, output)[1].values())


@pytest.mark.parametrize("make", BACKUPS)
def test_the_invariants_hold_for_confirmed_analyses_and_entries(tmp_path, make):
    before = (path := make(tmp_path)).read_bytes()
    with Reviewer(path) as reviewer:
        waiting = reviewer.sitting.board.total
        reviewer.gloss_everything()
        reviewer.make_entries(thing1="entry")
    records, added, tokens = check_confirmed(path, reviewer.output)
    assert path.read_bytes() == before and len(tokens) == waiting > 5
    assert {"LexEntry", "Segment"} <= {record.get("class") for record in added.values()}
    assert all(word.analysed or word.gloss for word in words(reviewer.output))
    assert all(targets(records[guid], "Sense") for guid in added if added[guid].get("class") == "WfiMorphBundle")
    written = data_of(reviewer.output)
    with Reviewer(path) as again, Reviewer(reviewer.output) as further:
        assert again.sitting.board.total == further.sitting.board.total == 0
    assert data_of(reviewer.output) == written and not further.output.exists()
    assert igtassist.undo(reviewer.output).files[0].undone == waiting
    assert data_of(reviewer.output) == data_of(path)


def test_tokens_of_one_wordform_get_their_own_analyses_and_reuse_what_it_has(project, tmp_path):
    project.sentence(["zuvakqq", "zuvakqq", "zuvakqq"])
    with Reviewer(path := project.save(tmp_path / "p.fwbackup")) as reviewer:
        reviewer.type("zuvakqq", "zuvak-qq", "spit-QQ", nth=1)
        reviewer.type("zuvakqq", "zuvak-qq", "camel-QQ", nth=2)
        reviewer.type("zuvakqq", "zuvak-qq", "camel-QQ", nth=3)
        reviewer.type("Zuvakqq", "Zuvak-qq", "spit-QQ")
    assert [gloss for _, gloss in analysed(reviewer.output, "zuvakqq")] == ["spit-QQ", "", "spit-QQ", *["camel-QQ"] * 2]
    assert analysed(reviewer.output, "Zuvakqq") == [("zuvak-qq", "spit-QQ")]
    assert made(path, reviewer.output) == ["WfiAnalysis", "WfiMorphBundle", "WfiMorphBundle"]


def test_a_guess_of_ours_and_a_rejected_analysis_are_approved_and_not_copied(project, tmp_path):
    project.sentence(["dóxum"])
    path = igtassist.suggest(project.save(tmp_path / "p.fwbackup")).files[0].written
    with Reviewer(path) as reviewer:
        reviewer.type("wenth", "wenth", "go.PST")
        reviewer.type("dóxum", "dóxum", "go")
    assert made(path, reviewer.output) == [] and analysed(reviewer.output, "dóxum") == [("dóxum", "go")]
    igtassist.reject(reviewer.output)
    assert analysed(reviewer.output, "wenth") == [("wenth", "go.PST")]


def test_flexs_guess_is_offered_and_a_parsers_analysis_is_filled_in(project, tmp_path):
    parser = project.add("CmAgent", project.project, "AnalyzingAgents", guid=PARSER, Human=False)
    approval = project.add("CmAgentEvaluation", parser, "Approves")
    project.analysis("xilofqq", [("zuvak", "spit"), ("-qq", "QQ")], approval)
    etree.strip_elements(project.root[-1], "Sense")
    etree.strip_elements(project.root[-2], "Sense")
    with Reviewer(path := project.save(tmp_path / "p.fwbackup")) as reviewer:
        offers = reviewer.ask("detail", spot=(spot := reviewer.spot("xilofqq")))["offers"]
        [guess] = [offer for offer in offers if offer["guessRank"] == 1]
        reviewer.ask("accept", words=[{"spot": spot, "lines": [guess["morphs"], guess["gloss"]]}])
    assert made(path, reviewer.output) == [] and analysed(reviewer.output, "xilofqq") == [("zuvak-qq", "spit-QQ")]


def test_a_correction_leaves_the_other_tokens_of_its_old_analysis(project, tmp_path):
    segment = project.sentence([("zuvakqq", [("zuvak", "spit"), ("-qq", "QQ")])])
    analysis = project.analysis("zuvakqq", [("zuvak", "spit"), ("-qq", "QQ")])
    gloss = project.add("WfiGloss", analysis, "Meanings", Form={"en": "onés", "es": "unos"})
    segment.find("Analyses/objsur").set("guid", gloss.get("guid"))
    with Reviewer(path := project.save(tmp_path / "p.fwbackup", "NFC")) as reviewer:
        assert not reviewer.try_typing([len(reviewer.sitting.board.rows) - 1, 0], "zuvak-qq", "camel-QQ")
    assert [gloss for _, gloss in analysed(reviewer.output, "zuvakqq")] == ["spit-QQ", "", "camel-QQ"]
    records, _, [token] = check_confirmed(path, reviewer.output)
    assert records[token].xpath("Form/AUni/text()") == [nfd("onés"), "unos"]


@pytest.mark.parametrize("offsets", [(), (0, 15)])
def test_in_unsplit_text_the_analysis_goes_to_the_right_one_of_like_tokens(project, tmp_path, offsets):
    paragraph = project.paragraph("“Qqa”, qqa 12. Qqa ", ("bus", {"ws": "en"}), " qqa!")
    for offset in offsets:
        project.add("Segment", paragraph, "Segments", BeginOffset=offset)
    with Reviewer(path := project.save(tmp_path / "p.fwbackup")) as reviewer:
        reviewer.type("qqa", "zuvak", "camel", nth=1)
    before, after = (igtassist.read(its)[0].sentences[-1].words for its in (path, reviewer.output))
    assert [word.form for word in after] == [word.form for word in before] and after[-2].analysed
    records = records_of(data_of(reviewer.output))
    paragraph = records[paragraph.get("guid")]
    paragraph.find("Contents/Str").remove(paragraph.xpath("Contents/Str/Run[@ws='en']")[0])
    tokens = parsed(records, paragraph)
    assert [wordform_of(records, guid).findtext("Form/AUni").lower() for _, guid in tokens] == [
        word.lower() for word, _ in tokens
    ]
    assert [records[guid].get("class") for _, guid in tokens] == [*["WfiWordform"] * 4, "WfiAnalysis"]


def test_a_project_that_glosses_whole_words_gets_word_glosses(tmp_path):
    project = Project()
    analysis = project.add("WfiAnalysis", project.wordform("toku"), "Analyses", Evaluations=[project.yes])
    gloss = project.add("WfiGloss", analysis, "Meanings", Form={"en": "dog"})
    project.sentence(["toku", "toku", "toku", "sami"]).find("Analyses/objsur").set("guid", gloss.get("guid"))
    with Reviewer(path := project.save(tmp_path / "p.fwbackup")) as reviewer:
        reviewer.type("toku", "", "dog")
        reviewer.type("toku", "", "hound", nth=1)
        reviewer.type("sami", "", "it runs")
        assert not reviewer.new_morphemes()
    assert [word.gloss for word in words(reviewer.output)] == ["dog", "dog", "hound", "it runs"]
    assert made(path, reviewer.output) == ["WfiAnalysis", "WfiGloss", "WfiGloss"]


def test_nothing_enters_the_lexicon_before_its_list_has_been_seen(path):
    with Reviewer(path, engine="default") as reviewer:
        reviewer.type("xilofqq", "xilof-qq", "lizard-QQ")
    assert made(path, reviewer.output) == ["WfiAnalysis", "WfiGloss", "WfiMorphBundle", "WfiMorphBundle"]
    assert "without an entry" in str(reviewer.workspace.written().files[0].remarks[0])
    assert [word.gloss for word in words(reviewer.output) if word.form == "xilofqq"] == ["lizard-QQ"]
    with Reviewer(path) as reviewer:
        assert list(reviewer.new_morphemes()) == [("xilof", "lizard")]
        assert reviewer.ask("status")["status"]["newMorphemes"] == 1
        reviewer.make_entries()
    assert analysed(reviewer.output, "xilofqq") == [("xilof-qq", "lizard-QQ")]
    assert "LexEntry" in made(path, reviewer.output) and "WfiGloss" not in made(path, reviewer.output)
    with Reviewer(path) as reviewer:
        reviewer.type("xilofqq", "zuvak-qq", "camel-QQ")
    assert "LexEntry" not in made(path, reviewer.output)


def test_a_near_entry_is_offered_first_and_gets_an_allomorph_or_a_sense(path):
    with Reviewer(path) as reviewer:
        reviewer.type("xilofqq", "zuvah-qq", "camel-DU")
        reviewer.type("zuvaak", "zuvah", "camel")
        labels = {key: [option["label"] for option in its["options"]] for key, its in reviewer.new_morphemes().items()}
        reviewer.make_entries(DU="sense")
    assert labels == {
        ("zuvah", "camel"): ["Another form of zuvak1 ‘camel’ (n)", "A new entry", "No entry yet"],
        ("-qq", "DU"): ["A new entry", "A new sense of -qq ‘QQ’ (v:Any)", "No entry yet"],
    }
    lexical = [kind for kind in made(path, reviewer.output) if not kind.startswith("Wfi")]
    assert lexical == ["LexSense", "MoStemAllomorph", "MoUnclassifiedAffixMsa"]
    [word] = [word for word in words(reviewer.output) if word.form == "xilofqq"]
    assert [(m.form, m.citation, m.gloss) for m in word.morphemes] == [("zuvah", "zuvak", "camel"), ("qq", "-qq", "DU")]


def test_two_new_forms_of_one_morpheme_share_a_new_entry(path):
    with Reviewer(path) as reviewer:
        reviewer.type("xilofqq", "Xilof-qq", "lizard-QQ", ["category", 0, "n"])
        reviewer.type("wenth", "xilof", "lizard", ["category", 0, "n"])
        reviewer.type("zuvaak", "xilov", "lizard")
        reviewer.make_entries()
    new = [m for word in words(reviewer.output) for m in word.morphemes if m.gloss == "lizard"]
    assert {(m.form, m.citation, m.category) for m in new} == {("xilof", "xilof", "n"), ("xilov", "xilof", "n")}
    assert made(path, reviewer.output).count("LexEntry") == 1


def test_homographs_are_numbered_by_headword_and_kind(project, tmp_path):
    project.set(project.entry("sam", ["run"]), "CitationForm", {"qaa": "sami"})
    with Reviewer(path := project.save(tmp_path / "p.fwbackup")) as reviewer:
        reviewer.type("xilofqq", "zuvak-sami-sam", "ten-DU-PL")
        reviewer.type("wenth", "sami", "sun")
        reviewer.type("zuvaak", "qq=ka", "moon=too")
        reviewer.type("Zuvak", "sam", "star")
        reviewer.make_entries(**dict.fromkeys(("ten", "DU", "PL", "sun", "moon", "too", "star"), "entry"))
    check_confirmed(path, reviewer.output)
    project = Restored(reviewer.output)
    glosses = ("ten", "DU", "PL", "run", "sun", "moon", "QQ", "star")
    numbers = [project.owner(project.sense(gloss)).find("HomographNumber").get("val") for gloss in glosses]
    assert numbers == ["3", "0", "0", "1", "2", "0", "0", "0"]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        (("zuvak=qq", "camel=QQ"), "FLEx would show it as “zuvak-qq”"),
        (("zuvak-qq", "camel-QQ", ["category", 0, "v"]), "the lexicon has “n” on that line for “zuvak”"),
        (("xilof-qq", "lizard-QQ", ["category", 0, "adj"]), "the project has no category “adj”"),
        (("xilof-qq", "liz\ufffeard-QQ"), "a character that a project cannot hold"),
    ],
)
def test_what_a_project_cannot_hold_is_refused_with_its_reason(path, typed, reason):
    with Reviewer(path) as reviewer:
        assert reason in reviewer.try_typing(reviewer.spot("xilofqq"), *typed)
        assert "changed in FLEx" in reviewer.ask("respell", spot=reviewer.spot("wenth"), count=1, text="x")["error"]
    assert not reviewer.output.exists()


def test_a_token_that_does_not_read_back_as_decided_is_not_written(path, monkeypatch):
    token = confirming.TokenLink
    monkeypatch.setattr(confirming, "TokenLink", lambda segment, at, old, new: token(segment, at, old, old))
    reviewer = Reviewer(path)
    reviewer.type("wenth", "wenth", "go.PST")
    reviewer.workspace.close()
    assert "would not read back" in str(reviewer.workspace.troubles[0]) and not reviewer.output.exists()


def review_three(path):
    with Reviewer(path) as reviewer:
        reviewer.type("wenth", "wenth", "go.PST")
        reviewer.type("Wenthqq", "wenth-qq", "go.PST-QQ")
        reviewer.type("xilofqq", "xilof-qq", "lizard-QQ")
        reviewer.ask("reject", spot=reviewer.spot("Zuvak"))
    return reviewer.output


def token_of(project, form):
    """The first that points at a wordform, or at one of its analyses or their glosses."""
    links = project.root.xpath("rt[@class='Segment']/Analyses/objsur")
    records = {record.get("guid"): record for record in project.root}
    return next(link for link in links if wordform_of(records, link.get("guid")).findtext("Form/AUni") == form)


@pytest.mark.parametrize("name", ["newer.fwbackup", "elsewhere/newer.fwbackup", "p.fwbackup"])
def test_a_newer_backup_gets_the_work_except_where_flex_has_changed_a_word(project, path, name):
    review_three(path)
    token_of(project, "wenth").set("guid", project.analysis("wenth", [("zuvak", "spit")]).get("guid"))
    # FLEx has split the last paragraph, and there is a new one at the top.
    last = project.root.xpath("rt[Contents//Run='Wenthqq zuvaak']")[0]
    project.add("Segment", last, "Segments", Analyses=[project.wordform("Wenthqq"), project.wordform("zuvaak")])
    project.sentence(["xilofqq", "wenth"], "A lizard went.")
    (paragraphs := project.text.find("Paragraphs")).insert(0, paragraphs[-1])
    (newer := path.parent / name).parent.mkdir(exist_ok=True)
    with Reviewer(project.save(newer)) as reviewer:
        assert "“wenth” in sentence 2 (you had wenth ‘go.PST’)" in reviewer.notices
        assert reviewer.sitting.board.word(reviewer.spot("Zuvak")).declined
        reviewer.make_entries()
    check_confirmed(newer, reviewer.output)
    assert analysed(reviewer.output, "xilofqq") == [("", ""), ("xilof-qq", "lizard-QQ")]
    assert analysed(reviewer.output, "wenth") == [("", ""), ("zuvak", "spit")]
    assert analysed(reviewer.output, "Wenthqq") == [("wenth-qq", "go.PST-QQ")]


def test_the_work_is_found_beside_a_deleted_backup_on_another_computer(path, tmp_path):
    review_three(path)
    shutil.rmtree(tmp_path / "cache")
    newer = saved(data_of(path).replace(b"Story", b"Tale"), tmp_path / "newer.fwbackup")
    path.unlink()
    with Reviewer(newer) as reviewer:
        assert "it lacks 4 decisions from your reviews of other backups" in reviewer.notices
    assert analysed(reviewer.output, "wenth") == [("wenth", "go.PST")]


def test_work_that_went_home_is_not_forced_on_it_again_but_still_gets_its_entries(path, tmp_path):
    home = Restored(review_three(path))
    analysis = home.get((token := token_of(home, "wenth")).get("guid"))
    token.set("guid", analysis.get("ownerguid"))
    home.delete(analysis)
    with Reviewer(newer := home.save(tmp_path / "newer.fwbackup")) as reviewer:
        assert "left alone" not in reviewer.notices and list(reviewer.new_morphemes()) == [("xilof", "lizard")]
        reviewer.make_entries()
    assert analysed(reviewer.output, "wenth") == [("", "")]
    assert analysed(reviewer.output, "xilofqq") == [("xilof-qq", "lizard-QQ")]
    assert "WfiAnalysis" not in made(newer, reviewer.output)


def test_another_project_with_the_same_words_gets_nothing(path, tmp_path):
    review_three(path)
    with Reviewer(flex_projects.with_hard_cases(Project()).save(tmp_path / "other.fwbackup")) as reviewer:
        assert not reviewer.notices
    assert not reviewer.output.exists()


def test_undo_takes_back_one_sitting_at_a_time(run, path):
    first = data_of(output := review_three(path))
    with Reviewer(path) as reviewer:
        reviewer.make_entries()
    assert data_of(output) != first and "took back the review" in run("undo", path).stdout
    assert data_of(output) == first
    run("undo", path.parent)
    assert data_of(output) == data_of(path) and "nothing to undo" in run("undo", output).stdout
    assert review_three(path) == output


def test_a_file_that_is_in_the_way_is_never_lost(run, path, tmp_path):
    theirs = shutil.copy(path, tmp_path / "p.reviewed.fwbackup")
    assert "exists already" in run("review", path, "-o", theirs, status=1).stderr
    assert "input never changes" in run("review", path, "-o", path, status=1).stderr
    output = review_three(path)
    assert output.name == "p.2.reviewed.fwbackup" and theirs.read_bytes() == path.read_bytes()
    changed = saved(data_of(output).replace(b"Story", b"Tale"), output).read_bytes()
    with Reviewer(path) as reviewer:
        assert reviewer.output == output
    assert reviewer.workspace.written().files[0].made["What had that name before"].read_bytes() == changed


def test_the_named_output_is_written_and_remembered(path, tmp_path):
    with Reviewer(path, output=tmp_path / "out/home.fwbackup") as reviewer:
        reviewer.type("wenth", "wenth", "go.PST")
    with Reviewer(path) as reviewer:
        reviewer.type("zuvaak", "zuvaak", "camel")
    assert len(check_confirmed(path, tmp_path / "out/home.fwbackup")[2]) == 2


def test_only_a_backup_is_reviewed_and_only_a_backup_has_an_output(run, project, tmp_path, example):
    assert "Back up this Project" in run("review", project.save(tmp_path / "p.fwdata"), status=1).stderr
    assert "leave -o out" in run("review", example("eaf"), "-o", tmp_path / "x.fwbackup", status=1).stderr


def test_work_in_another_language_of_glosses_is_not_mixed_in(run, path):
    review_three(path)
    project = Restored(path)
    for gloss in project.root.xpath("rt/Gloss"):
        etree.SubElement(gloss, "AUni", ws="es").text = "otro"
    said = run("review", project.save(path), "--gloss-lang", "es", status=1).stderr
    assert "reviewed with glosses in 'en'" in said and "--gloss-lang en" in said


def test_a_user_agent_that_has_never_approved_anything_gets_its_approval(tmp_path):
    project = Project()
    project.entry("toku", ["dog"])
    project.sentence(["toku"])
    etree.strip_elements(project.user, "Approves")
    project.root.remove(project.yes)
    (tmp_path / "igtassist.toml").write_text('lines = ["morph", "gloss"]')
    with Reviewer(path := project.save(tmp_path / "p.fwbackup")) as reviewer:
        reviewer.type("toku", "toku", "dog")
    records, added, _ = check_confirmed(path, reviewer.output)
    assert targets(records[USER], "Approves")[0] in added


def test_a_begun_word_is_offered_and_saved_with_the_marks_of_its_entries(project, tmp_path):
    project.entry("se", ["POL"], "enclitic")
    project.sentence([("dóxumse", [("dóxum", "go"), ("=se", "POL")]), ("zuvakse", [("zuvak", "camel"), ("-se", "")])])
    with Reviewer(project.save(tmp_path / "p.fwbackup"), engine="default") as reviewer:
        shown = reviewer.ask("detail", spot=(spot := reviewer.spot("zuvakse")))["shown"]
        lines = [shown["morphs"], shown["gloss"]]
        assert lines == ["zuvak=se", "camel=POL"]
        reviewer.ask("accept", words=[{"spot": spot, "lines": lines}])
    assert analysed(reviewer.output, "zuvakse") == [("zuvak=se", "camel=POL")]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_segment_begins_where_it_does_in_the_decomposed_text(tmp_path, form):
    project = Project()
    paragraph = project.paragraph("éééééééé ká. Toku sami.")
    for offset in (0, len(nfd("éééééééé ká. "))):
        project.add("Segment", paragraph, "Segments", BeginOffset=offset)
    [text] = igtassist.read(project.save(tmp_path / "p.fwbackup", form))
    assert [sentence.text for sentence in text.sentences] == ["éééééééé ká.", "Toku sami."]


def test_a_typed_category_chooses_between_homographs_with_one_gloss(project, tmp_path):
    project.entry("toku", ["work"], homograph=1)
    project.entry("toku", ["work"], category="v", homograph=2)
    project.sentence([("toku", [("toku", "work")])])
    with Reviewer(project.save(tmp_path / "p.fwbackup")) as reviewer:
        reviewer.type("toku", "toku", "work", ["category", 0, "n"])
    assert [word.morphemes[0].homograph for word in words(reviewer.output) if word.form == "toku"] == ["1"]


@pytest.mark.parametrize("change", ["deleted", "renamed"])
def test_an_entry_that_went_home_is_never_made_again_unseen(path, tmp_path, change):
    with Reviewer(path) as reviewer:
        reviewer.type("xilofqq", "xilof-qq", "lizard-QQ", ["word-gloss", None, "lizards"])
        reviewer.make_entries()
    home = Restored(reviewer.output)
    if change == "deleted":
        home.delete(home.owner(home.sense("lizard")))
    else:
        home.replace(home.sense("lizard"), "Gloss", {"en": "gecko"})
    with Reviewer(newer := home.save(tmp_path / "newer.fwbackup")) as reviewer:
        assert not reviewer.new_morphemes()
        reviewer.type("zuvaak", "xilof", "lizard")
        assert reviewer.new_morphemes()["xilof", "lizard"]["chosen"] is None
    assert "LexEntry" not in made(newer, reviewer.output)


def test_a_later_sitting_shows_that_one_which_made_no_object_went_home(path, tmp_path):
    with Reviewer(path) as reviewer:
        reviewer.type("Zuvakqq", "zuvak-qq", "spit-QQ")
    with Reviewer(path) as reviewer:
        reviewer.type("wenth", "wenth", "go.PST")
    home = Restored(reviewer.output)
    [token] = home.root.xpath("rt[@class='Segment']/Analyses")[3].xpath("objsur[1]")
    token.set("guid", token_of(Restored(path), "Zuvakqq").get("guid"))
    with Reviewer(home.save(tmp_path / "newer.fwbackup")) as reviewer:
        assert reviewer.sitting.board.word(reviewer.spot("Zuvakqq")).morphemes == []
    assert not reviewer.output.exists()


def test_an_older_backup_does_not_write_over_what_was_made_from_a_newer_one(project, path, tmp_path):
    with Reviewer(path, output=(shared := tmp_path / "home.fwbackup")) as reviewer:
        reviewer.type("wenth", "wenth", "go.PST")
    project.sentence(["newer"])
    with Reviewer(project.save(tmp_path / "newer.fwbackup"), output=shared), Reviewer(path) as reviewer:
        pass
    assert analysed(shared, "newer") and reviewer.output.name == "p.reviewed.fwbackup"


def test_work_that_was_undone_on_another_backup_leaves_this_ones_result_when_it_is_next_opened(path, tmp_path):
    review_three(path)
    with Reviewer(newer := shutil.copy(path, tmp_path / "newer.fwbackup")) as reviewer:
        pass
    assert data_of(reviewer.output) != data_of(path)
    igtassist.undo(path)
    with Reviewer(newer):
        assert data_of(reviewer.output) == data_of(path)


@pytest.mark.parametrize("empty", ["", "<AUni ws='en'></AUni>"])
def test_a_sense_that_is_glossed_only_in_another_language_gets_the_gloss(project, tmp_path, empty):
    project.entry("xilof", ["lagarto"])
    gloss = project.links["xilof", "lagarto"][1].find("Gloss")
    gloss[0].set("ws", "es")
    gloss.extend([etree.fromstring(empty)] if empty else [])
    segment = project.sentence([("xilofqqqq", morphs := [("xilof", "lagarto"), ("-qq", "QQ"), ("-qq", "QQ")])])
    spanish = project.add("WfiGloss", project.analysis("xilofqqqq", morphs), "Meanings", Form={"es": "lagartos"})
    segment.find("Analyses/objsur").set("guid", spanish.get("guid"))
    with Reviewer(path := project.save(tmp_path / "p.fwbackup")) as reviewer:
        reviewer.type("xilofqqqq", "xilof-qq-qq", "lizard-QQ-QQ")
        new = reviewer.new_morphemes()["xilof", "lizard"]
        assert new["options"][0]["label"] == "The missing gloss of xilof es ‘lagarto’ (n)"
        assert new["otherGlosses"] == "es ‘lagarto’"
    assert made(path, reviewer.output) == ["WfiGloss"]
    with Reviewer(path) as reviewer:
        reviewer.make_entries()
    records, added, tokens = check_confirmed(path, reviewer.output)
    assert analysed(reviewer.output, "xilofqqqq") == [("xilof-qq-qq", "lizard-QQ-QQ")] and not added and not tokens
    assert records[gloss.getparent().get("guid")].xpath("Gloss/AUni/@ws") == ["es", "en"]


def test_an_analysis_that_has_been_rejected_in_flex_since_is_not_approved_again(project, path, tmp_path):
    project.sentence(["dóxum"])
    with Reviewer(project.save(path)) as reviewer:
        reviewer.type("Zuvakqq", "zuvak-qq", "spit-QQ")
        reviewer.type("dóxum", "dóxum", "go")  # which was rejected already
    spit = project.analysis("zuvakqq", [("zuvak", "spit"), ("-qq", "QQ")])
    spit.find("Evaluations/objsur").set("guid", project.no.get("guid"))
    with Reviewer(project.save(tmp_path / "newer.fwbackup")) as reviewer:
        assert "lacks 1 decision" in reviewer.notices and "left alone: “Zuvakqq”" in reviewer.notices
    assert analysed(reviewer.output, "Zuvakqq") == [("", "")] and analysed(reviewer.output, "dóxum") == [
        ("dóxum", "go")
    ]


def test_two_meanings_of_a_morph_with_no_entry_share_an_analysis_until_they_have_entries(project, tmp_path):
    project.sentence(["xilofqq"])
    with Reviewer(path := project.save(tmp_path / "p.fwbackup")) as reviewer:
        reviewer.type("xilofqq", "xilof-qq", "lizard-QQ")
        reviewer.type("xilofqq", "xilof-qq", "gecko-QQ", nth=1)
    assert made(path, reviewer.output).count("WfiAnalysis") == 1
    with Reviewer(home := reviewer.output) as reviewer:
        assert not reviewer.notices
        reviewer.make_entries()
    check_confirmed(home, reviewer.output)
    assert [gloss for _, gloss in analysed(reviewer.output, "xilofqq")] == ["lizard-QQ", "gecko-QQ"]


def test_a_typed_mark_chooses_between_a_suffix_and_a_clitic_with_one_gloss(project, tmp_path):
    project.entry("qq", ["QQ"], "enclitic")
    with Reviewer(project.save(tmp_path / "p.fwbackup")) as reviewer:
        for morphs, glosses in (("zuvak=qq", "spit=QQ"), ("zuvak-qq", "spit-QQ"), ("zuvak=qq", "spit=QQ")):
            reviewer.type("Zuvakqq", morphs, glosses)
    assert analysed(reviewer.output, "Zuvakqq") == [("zuvak=qq", "spit=QQ")]
