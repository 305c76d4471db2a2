"""What a merge writes, where, and what it leaves alone."""

import json
from xml.sax.saxutils import escape

import pytest
from lxml import etree

import igtassist
from igtassist import Status
from tests import toy
from tests.helpers import backups, eaf, eaf_faults, tier_values, words, write_xml
from tests.workflows.merge.texts import STORY, changed, forms, glossed, held, original, tier_names, tiers, timed

OTHER = changed(STORY, s2="kadın:lady su:water getirdi:brought")
GUESSED = changed(STORY, s2="?kadın:woman su:water ?getir-di:bring-PST")


def merged(folder, story=STORY, **layout):
    path = original(folder, tiers(**layout))
    igtassist.merge(glossed(folder, timed(story)), path)
    return path


def test_the_word_gloss_that_was_made_up_for_flex_gets_no_tier(tmp_path):
    assert tier_names(merged(tmp_path)) == ["tx@A", "ft@A", "word@A", "morph@A", "gloss@A"]


def test_a_linguists_word_glosses_get_one(tmp_path):
    root = etree.parse(back := glossed(tmp_path)).getroot()
    for item in root.xpath("//word/item[@type='gls']"):
        item.text = item.text.partition("-")[0]
    igtassist.merge(write_xml(root, back), path := original(tmp_path))
    assert tier_values(path, "word-gloss@A")[:3] == ["man", "house", "leave"] and held(path) == STORY


def test_new_tiers_follow_a_glossed_neighbour_with_the_same_transcription_tier(tmp_path):
    lines = toy.sentences(8)
    (tmp_path / "other.eaf").write_bytes(eaf(toy.elan_tiers(lines, speaker="B")))
    alien = [("speech", None, "top", ["kuş"] * 900), ("w", "speech", "sub", ["kuş"] * 900)]
    (tmp_path / "alien.eaf").write_bytes(eaf([*alien, ("gl", "w", "as", ["bird"] * 900)]))
    (tmp_path / "broken.eaf").write_bytes(b"<ANNOTATION_DOCUMENT> tx" + b" " * 10**6)
    path = merged(tmp_path)
    assert tier_names(path)[2:] == ["mot@A", "mb@A", "ge@A"] and held(path) == STORY
    assert etree.parse(path).xpath("TIER/@LINGUISTIC_TYPE_REF")[2:] == ["mot", "mb", "ge"]


def test_new_tiers_follow_a_file_that_is_named(tmp_path):
    (model := tmp_path / "done" / "other.eaf").parent.mkdir()
    model.write_bytes(eaf(toy.elan_tiers(toy.sentences(8))))
    report = igtassist.merge(glossed(tmp_path), original(tmp_path), train=model)
    assert report.new_tiers == ["mot@A", "mb@A", "ge@A"]


def test_lines_that_the_corpus_lacks_are_named_and_come_on_request(tmp_path):
    lines = toy.sentences(8)
    (back := tmp_path / "back.flextext").write_text(toy.flextext(lines), "utf-8")
    (path := tmp_path / "story.eaf").write_bytes(eaf(toy.elan_tiers(lines, glossed=0)))
    report = igtassist.merge(back, path)
    assert (report.new_tiers, report.lines_left_out) == ([], ["category", "gloss:es", "word-category"])
    igtassist.merge(back, path, all_lines=True)
    assert tier_values(path, "gloss-es@A") == toy.per_morph(lines, "spanish")


def test_glosses_in_another_language_do_not_go_among_the_originals(tmp_path):
    lines = toy.sentences(30)
    (path := tmp_path / "story.eaf").write_bytes(eaf(toy.elan_tiers(lines)))
    root = etree.fromstring(toy.flextext(lines).encode())
    for item in root.xpath("//morph/item[@lang='en']"):
        item.getparent().remove(item)
    report = igtassist.merge(write_xml(root, tmp_path / "back.flextext"), path)
    assert not report.kept and tier_values(path, "ge@A") == toy.per_morph(lines, "gloss")
    assert tier_values(path, "gloss-es@A") == toy.per_morph(lines, "spanish")


def test_an_empty_tier_between_words_and_glosses_takes_the_morphs(tmp_path):
    own = [*tiers(words=True), ("old spelling", "mot@A", "sub", []), ("Gloss", "old spelling", "as", [])]
    report = igtassist.merge(glossed(tmp_path), path := original(tmp_path, own))
    assert tier_values(path, "old spelling")[:3] == ["adam", "ev", "-den"] and not report.new_tiers


def test_empty_tiers_of_words_and_their_glosses_get_hyphenated_words(tmp_path):
    own = [*tiers(), ("words", "tx@A", "sub", []), ("gloss", "words", "as", [])]
    igtassist.merge(glossed(tmp_path), path := original(tmp_path, own))
    pairs = zip(tier_values(path, "words"), tier_values(path, "gloss"), strict=True)
    assert [":".join(pair) for pair in pairs] == " ".join(STORY).split()


def test_whole_lines_are_filled_as_lines(tmp_path):
    own = [
        *tiers(),
        ("mb@A", "tx@A", "as", ["adam\tev-den\tçık-tı"]),
        ("ge@A", "tx@A", "as", ["man\thouse-ABL\tleave-PST"]),
    ]
    back = changed(GUESSED, s1="köpek:dog ler:PL bahce-de:garden-LOC uyu-du:sleep-PST")
    report = igtassist.merge(glossed(tmp_path, timed(back)), path := original(tmp_path, own))
    assert tier_values(path, "ge@A")[1:3] == ["dog-PL\tgarden-LOC\tsleep-PST", "woman\twater\tbring-PST"]
    assert tier_values(path, "tx@A")[1] == "köpekler bahçede uyudu" and len(report.differences) == 2
    assert [word.statuses for word in words(path)[6:9]] == [{Status.SUGGESTED}, {Status.HUMAN}, {Status.SUGGESTED}]


def test_a_type_whose_constraint_is_also_there_misspelled_keeps_its_times(tmp_path):
    path = original(tmp_path, [*tiers(words=True, kind="in"), ("mb@A", "mot@A", "in", [], {"type": "mb"})])
    path.write_bytes(path.read_bytes().replace(b'_ID="mb" ', b'_ID="mb" CCCONSTRAINTS="Symbolic_Subdivision" '))
    assert igtassist.merge(glossed(tmp_path), path).brought == 15 and not eaf_faults(path)


def test_guesses_stay_guesses_until_a_person_has_approved_them(tmp_path):
    path = merged(tmp_path, GUESSED)
    assert held(path) == GUESSED and sum(not word.glossed for word in words(path)) == 2
    assert igtassist.merge(glossed(tmp_path), path).brought == 2 and held(path) == STORY


def test_a_guess_never_replaces_a_persons_work(tmp_path):
    path = merged(tmp_path, OTHER)
    report = igtassist.merge(glossed(tmp_path, timed(GUESSED)), path, replace=True)
    assert held(path) == OTHER and not report.replaced


def test_our_suggestions_come_as_suggestions_and_give_way_to_a_person(example, model):
    back, path = example("flextext"), example("eaf")
    filled = igtassist.suggest(back, model=model).filled
    report = igtassist.merge(back, path)
    assert report.unconfirmed == filled == sum(word.suggested for word in words(path)) > 0
    assert igtassist.merge(back, path).brought == 0
    igtassist.accept(back)
    report = igtassist.merge(back, path)
    assert (report.brought, report.kept) == (filled, []) and not any(word.suggested for word in words(path))


def test_words_that_were_cut_for_suggestions_are_reworded_and_the_other_suggestions_stay(tmp_path):
    path = original(tmp_path)
    igtassist.suggest(path, train=glossed(tmp_path), engine="lookup")
    before = path.read_bytes()
    report = igtassist.merge(glossed(tmp_path, [STORY[0], "kadın suu:juice getir:bring di:PST"]), path)
    assert held(path) == changed(STORY, s2="kadın:woman suu:juice getir:bring di:PST") and not eaf_faults(path)
    assert [word.suggested for word in words(path)[:10]] == [False] * 3 + [True] * 4 + [False] * 3
    assert (report.brought, report.unconfirmed, report.kept) == (6, 0, [])
    igtassist.undo(path)
    assert path.read_bytes() == before


def test_a_persons_analysis_is_replaced_only_on_request_and_both_are_listed(tmp_path, run):
    path = merged(tmp_path)
    back, before = glossed(tmp_path, timed(OTHER)), path.read_bytes()
    said = run("merge", back, "--into", path).stdout
    assert path.read_bytes() == before and "Kept 2 analyses of yours" in said and "--replace" in said
    assert "getir-di ‘bring-PST’" in said and "getirdi ‘brought’" in said
    said = run("merge", back, "--into", path, "--replace").stdout
    assert held(path) == OTHER and "Replaced 2 analyses of yours" in said and "getir-di ‘bring-PST’" in said
    run("undo", path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("sentence", ["kadın:woman suu:juice getir-di:bring-PST", "kadın:woman su:water ge:x tirdi:y"])
def test_a_word_with_a_persons_analysis_is_reworded_only_on_request(tmp_path, sentence):
    path, back = merged(tmp_path), glossed(tmp_path, timed(changed(STORY, s2=sentence)))
    assert len(igtassist.merge(back, path).kept) == 1 and held(path) == STORY
    assert len(igtassist.merge(back, path, replace=True).replaced) == 1 and held(path)[2] == sentence


def test_a_persons_morphs_get_their_glosses_unless_they_are_cut_otherwise(tmp_path):
    morphs = ("mb@A", "mot@A", "sub", [["ad", "-am"], ["ev", "-den"], ["çik", "-ti"]])
    report = igtassist.merge(glossed(tmp_path), path := original(tmp_path, [*tiers(words=True), morphs]))
    assert held(path)[0] == "ad-am: ev-den:house-ABL çıktı/çik-ti:leave-PST"
    assert [item.word for item in report.kept] == ["adam", "çıktı"]


def test_the_unglossed_morph_of_a_hesitation_is_not_overwritten(tmp_path):
    own = tiers(changed(STORY, s0="%lu% evden çıktı"), words=True)
    path = original(tmp_path, [*own, ("mb@A", "mot@A", "sub", [["lu"], ["ev", "-den"]])])
    report = igtassist.merge(glossed(tmp_path, timed(changed(STORY, s0="%lu%/lo:HES ev-den:house-ABL çıktı"))), path)
    assert held(path)[0] == "%lu%/lu: ev-den:house-ABL çıktı" and [item.word for item in report.left_out] == ["%lu%"]


def test_a_second_run_brings_only_what_is_new(tmp_path):
    story = changed(STORY, s1="köpek:dog ler:PL bahce-de:garden-LOC uyudu", s3="çocuklar okula gitti")
    path = merged(tmp_path, story)
    before = path.read_bytes()
    report = igtassist.merge(tmp_path / "back.flextext", path)
    assert (report.brought, report.present, len(backups(path))) == (0, 12, 1) and path.read_bytes() == before
    assert igtassist.merge(glossed(tmp_path, timed(changed(story, s3=STORY[3]))), path).brought == 3


@pytest.mark.parametrize("layout", [{}, {"words": True}])
def test_undo_keeps_what_was_done_in_elan_since(tmp_path, layout):
    path = merged(tmp_path, changed(STORY, s2="kadın:woman suu:water getir:bring di:PST"), **layout)
    path.write_bytes(path.read_bytes().replace(b">man<", b">person<").replace(b"part 0", b"part one"))
    igtassist.undo(path)
    assert [word.form for word in words(path) if word.statuses] == ["adam"] and b"part one" in path.read_bytes()
    assert tier_values(path, "tx@A")[2] == "kadın su getirdi" and not eaf_faults(path)
    assert not layout or held(path)[2].split() == forms(STORY[2])


def test_a_dry_run_writes_nothing_and_says_the_same(tmp_path, run):
    path, back = original(tmp_path), glossed(tmp_path, timed(changed(STORY, s2="kadın:woman suu:water getirdi")))
    before = path.read_bytes()
    said = json.loads(run("merge", back, "--into", path, "--dry-run", "--json").stdout)
    assert sorted(tmp_path.iterdir()) == [back, path] and path.read_bytes() == before
    where = {"number": 3, "id": "", "speaker": "A", "start": 20_000}
    assert said["brought"] == 14 and said["differences"] == [{"where": where, "original": "su", "glossed": "suu"}]
    assert "sentence 3 (A, 0:20.000)" in run("merge", back, "--into", path).stdout


def test_a_copy_leaves_the_original_alone_and_is_not_replaced_once_worked_in(tmp_path, run):
    path, back, copy = original(tmp_path), glossed(tmp_path), tmp_path / "out" / "copy.eaf"
    before, command = path.read_bytes(), ("merge", back, "--into", path, "-o", copy)
    run(*command)
    run(*command)
    assert held(copy) == STORY and path.read_bytes() == before
    copy.write_bytes(copy.read_bytes().replace(b">man<", b">person<"))
    assert "--overwrite" in run(*command, status=1).stderr and b">person<" in copy.read_bytes()
    run(*command, "--overwrite")
    assert held(copy) == STORY and b">person<" in backups(copy)[-1].read_bytes()


def test_the_file_that_was_made_for_import_is_read_under_its_own_name(tmp_path):
    back = glossed(tmp_path).rename(tmp_path / "story.import.flextext")
    assert igtassist.merge(back, original(tmp_path)).brought == 15


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("story.eaf --into back.flextext", "back.flextext: it is not an ELAN file"),
        ("story.eaf --into story.eaf", "merged into itself"),
        ("gone.flextext --into story.eaf", "gone.flextext: there is no such file"),
        ("back.flextext --into .", "it is a folder"),
        ("back.flextext --into story.eaf -o back.flextext", "would replace one of the two"),
        ("back.flextext --into story.eaf -o copy.csv", "must end in .eaf"),
        ("back.flextext --into story.eaf --text Other", "Texts: Text 1"),
    ],
)
def test_the_wrong_file_is_named_and_nothing_is_written(tmp_path, run, monkeypatch, arguments, said):
    monkeypatch.chdir(tmp_path)
    before = {path: path.read_bytes() for path in (original(tmp_path), glossed(tmp_path))}
    assert said in run("merge", *arguments.split(), status=1).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def retype(path, old, new):
    assert f">{old}<".encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(f">{old}<".encode(), f">{new}<".encode()))


def test_new_tiers_keep_their_roles_whatever_the_glosses_look_like(tmp_path):
    story = [" ".join(f"{form}:s{s}w{w}" for w, form in enumerate(forms(own))) for s, own in enumerate(STORY)]
    path = merged(tmp_path, story)
    assert held(path) == tuple(story) and all(word.glossed for word in words(path))


@pytest.mark.parametrize("sentence", [STORY[2], "ka:wo dın:man su:water getir-di:bring-PST"])
def test_a_guess_that_was_corrected_in_elan_is_a_persons_work_though_its_flag_is_still_there(tmp_path, sentence):
    path = merged(tmp_path, GUESSED)
    retype(path, "woman", "wife")
    report = igtassist.merge(back := glossed(tmp_path, timed(changed(STORY, s2=sentence))), path)
    assert held(path)[2] == "?kadın:wife su:water getir-di:bring-PST" and [i.word for i in report.kept] == ["kadın"]
    assert len(igtassist.merge(back, path, replace=True).replaced) == 1 and held(path)[2] == sentence


@pytest.mark.parametrize(
    ("on_tier", "sentence", "afterwards"),
    [
        ("su", "kadın:woman suu getir-di:bring-PST", "su"),  # the new spelling has no analysis
        ("suu", STORY[2], "suu/su:water"),  # the glossed text has what the transcription has
        ("su", "su:water kadın:woman getir-di:bring-PST", "su:water"),
        ("su³³", "kadın:woman su:water ³³ getir-di:bring-PST", "su³³/su:water"),
        ("<<fs>su>", "kadın:woman << fs > su:water > getir-di:bring-PST", "<<fs>su>/su:water"),
        ("<<fs>su>", "kadın:woman << fs > suu:water > getir-di:bring-PST", "<<fs>suu>/suu:water"),
    ],
)
def test_a_word_tier_changes_only_where_an_analysed_word_was_changed(tmp_path, on_tier, sentence, afterwards):
    own = tiers(words=True)
    own[2][3][2][1] = escape(on_tier)
    if on_tier != "suu":
        own[0][3][2] = escape(f"kadın {on_tier} getirdi")
    igtassist.merge(glossed(tmp_path, timed(changed(STORY, s2=sentence))), path := original(tmp_path, own))
    assert held(path)[2] == f"kadın:woman {afterwards} getir-di:bring-PST"


@pytest.mark.parametrize("word", ["ekmek:bread", "et:meat"])
def test_quite_another_word_takes_a_words_place_only_on_request(tmp_path, run, word):
    story = changed(STORY, s2=f"kadın:woman {word} getir-di:bring-PST")
    path, back = original(tmp_path, tiers(words=True)), glossed(tmp_path, timed(story))
    assert "--replace" in run("merge", back, "--into", path).stdout and held(path)[2].split()[1] == "su"
    assert "word tier were changed" in run("merge", back, "--into", path, "--replace").stdout and held(path) == story


def test_a_persons_morphs_do_not_get_the_glosses_of_another_word(tmp_path):
    morphs = ("mb@A", "mot@A", "sub", [["adam"], ["ev", "-den"], ["çık", "-tı"]])
    back = glossed(tmp_path, timed(changed(STORY, s0="adam:man evden/el-den:hand-ABL çıktı/kaç-tı:flee-PST")))
    igtassist.merge(back, path := original(tmp_path, [*tiers(words=True), morphs]))
    assert held(path)[0].split()[2] == "çık-tı:"


def test_the_word_gloss_that_stands_in_for_a_morpheme_without_an_entry_becomes_its_gloss(tmp_path):
    root = etree.parse(back := glossed(tmp_path)).getroot()
    [gloss] = root.xpath("//morph/item[.='house']")
    gloss.getparent().remove(gloss)
    igtassist.merge(write_xml(root, back), path := original(tmp_path))
    assert held(path) == STORY and "word-gloss@A" not in tier_names(path)


def test_an_annotation_past_the_limit_is_refused_by_name(tmp_path, run):
    path = original(tmp_path, tiers(changed(STORY, s1="su " * 1001)))
    assert "sentence 2 (A, 0:10.000) is past" in run("merge", glossed(tmp_path), "--into", path, status=1).stderr
