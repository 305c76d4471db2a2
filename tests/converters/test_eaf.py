"""ELAN layouts, on small files. Each is filled in its own shape, and restored."""

import pympi
import pytest
from lxml import etree

import igtassist
from igtassist import Status
from tests.helpers import analyses, document, eaf, eaf_faults, tier_values, words, write_xml

TEXT = ["evler geldi", "kediler gitti", "kediler geldi"]
WORDS = [sentence.split() for sentence in TEXT]
MORPHS = [["ev", "-ler"], ["gel", "-di"], ["kedi", "-ler"], ["git", "-ti"]]
GLOSSES = ["house", "PL", "come", "PST", "cat", "PL", "go", "PST"]
CUT = [["ev-ler", "gel-di"], ["kedi-ler", "git-ti"], ["kedi-ler", "gel-di"]]
WHOLE = ["house-PL", "come-PST", "cat-PL", "go-PST"]
TRANSLATIONS = ["the houses came", "the cats went", "the cats came"]
TOP = ("s", None, "top", TEXT)
NAMELESS = [TOP, ("a", "s", "sub", WORDS), ("b", "a", "sub", MORPHS), ("c", "b", "as", GLOSSES)]


@pytest.fixture
def fill(tmp_path, run):
    """Fill a file made of these tiers, and check that `reject` would give it back."""

    def filled(tiers, *options, name="a.eaf", prepare=lambda data: data):
        path = tmp_path / name
        path.write_bytes(before := prepare(eaf(tiers)))
        run("suggest", path, "--engine", "lookup", *options)
        after = path.read_bytes()
        assert not eaf_faults(path) and pympi.Eaf(str(path)).tiers
        run("reject", path)
        assert path.read_bytes() == before != after
        path.write_bytes(after)
        return path

    return filled


@pytest.fixture
def teacher(tmp_path):
    path = tmp_path / "teacher.eaf"
    path.write_bytes(eaf(NAMELESS))
    return path


def test_roles_need_no_names_and_categories_are_not_taken_for_glosses(fill):
    path = fill(
        [*NAMELESS[:3], ("d", "b", "as", ["n", "sfx", "v", "sfx"] * 2), NAMELESS[3], ("e", "s", "as", TRANSLATIONS)]
    )
    assert tier_values(path, "b")[8:] == ["kedi", "-ler", "gel", "-di"]
    assert tier_values(path, "c")[8:] == ["cat", "PL", "come", "PST"]
    assert tier_values(path, "d")[8:] == ["n", "sfx", "v", "sfx"] and tier_values(path, "review") == [
        "unsure",
        "unsure",
    ]
    assert igtassist.read(path)[0].sentences[2].translation() == "the cats came"


def test_glosses_repeat_the_boundary_marks_where_the_file_does(fill):
    path = fill([*NAMELESS[:3], ("c", "b", "as", [gloss if gloss.islower() else "-" + gloss for gloss in GLOSSES])])
    assert tier_values(path, "c")[8:] == ["cat", "-PL", "come", "-PST"]


@pytest.mark.parametrize(
    "gloss_tier", [[], [("c", "b", "as", [])], [("c", "b", "as", [""] * 8)]], ids=["missing", "bare", "blank"]
)
def test_every_kind_of_empty_gloss_tier(fill, teacher, gloss_tier):
    path = fill([("s", None, "top", TEXT[:2]), ("a", "s", "sub", WORDS), NAMELESS[2], *gloss_tier], "--train", teacher)
    assert tier_values(path, "c") == GLOSSES


def test_a_transcription_gets_its_tiers_and_keeps_its_punctuation(fill, teacher):
    tiers = [
        ("Transcription", None, "top", ["Kediler, geldi!", "%ignore%"]),
        ("Phrase Free Translation", "Transcription", "as", TRANSLATIONS[2:]),
    ]
    path = fill(tiers, "--train", teacher)
    assert tier_values(path, "a") == ["Kediler", ",", "geldi", "!"]
    assert tier_values(path, "b") == ["kedi", "-ler", "gel", "-di"]


def test_new_tiers_in_a_flex_import_get_flex_names(fill, teacher):
    path = fill(
        [("A_phrase-txt-tr", None, "top", TEXT), ("A_word-txt-tr", "A_phrase-txt-tr", "sub", WORDS)],
        "--train",
        teacher,
        "--gloss-lang",
        "en",
    )
    assert tier_values(path, "A_morph-gls-en")[:8] == GLOSSES and tier_values(path, "A_morph-txt-tr")


def test_a_gloss_tier_in_another_language_is_not_written_into(fill, teacher):
    tiers = [
        ("A_phrase-txt-tr", None, "top", TEXT[:1]),
        ("A_word-txt-tr", "A_phrase-txt-tr", "sub", WORDS),
        ("A_morph-txt-tr", "A_word-txt-tr", "sub", MORPHS),
    ]
    path = fill(
        [*tiers, ("A_morph-gls-es", "A_morph-txt-tr", "as", ["casa"])], "--train", teacher, "--gloss-lang", "en"
    )
    assert tier_values(path, "A_morph-gls-es") == ["casa"] and tier_values(path, "A_morph-gls-en") == GLOSSES[:4]


def test_time_aligned_morphs_get_a_symbolic_tier_beside_them(fill, run):
    path = fill([TOP, ("a", "s", "in", WORDS), ("b", "a", "in", MORPHS), NAMELESS[3]])
    assert len(tier_values(path, "b")) == 8 and tier_values(path, "morph") == ["kedi", "-ler", "gel", "-di"]
    run("accept", "--all", path)
    assert all(word.glossed for word in words(path))


def test_a_sentence_without_time_aligned_words_gets_symbolic_ones(fill):
    path = fill([TOP, ("a", "s", "in", WORDS[:2]), *NAMELESS[2:]])
    assert tier_values(path, "word") == WORDS[2] and analyses(path)[-1] == ("geldi", "gel-di", "come-PST")


def test_hyphenated_words_get_hyphenated_glosses(fill):
    path = fill([TOP, ("a", "s", "sub", CUT), ("c", "a", "as", WHOLE)])
    assert tier_values(path, "c")[4:] == ["cat-PL", "come-PST"]


def test_a_hyphenated_form_under_each_word(fill):
    path = fill([*NAMELESS[:2], ("b", "a", "as", [*CUT[0], *CUT[1]]), ("c", "b", "as", WHOLE)])
    assert (tier_values(path, "b")[4:], tier_values(path, "c")[4:]) == (CUT[2], ["cat-PL", "come-PST"])


def test_whole_lines_keep_their_tabs_and_dashes(fill):
    path = fill(
        [
            TOP,
            ("b", "s", "as", ["ev–ler\tgel–di", "kedi–ler\tgit–ti"]),
            ("c", "s", "as", ["house–PL\tcome–PST", "cat–PL\tgo–PST"]),
        ]
    )
    assert (tier_values(path, "b")[2], tier_values(path, "c")[2]) == ("kedi–ler\tgel–di", "cat–PL\tcome–PST")


def test_a_translation_may_be_linked_only_by_time(tmp_path):
    path = tmp_path / "a.eaf"
    for tiers in (NAMELESS, [TOP]):
        path.write_bytes(eaf([("x", None, "top", TRANSLATIONS), *tiers]))
        assert [(s.text, s.translation()) for s in igtassist.read(path)[0].sentences] == list(
            zip(TEXT, TRANSLATIONS, strict=True)
        )


def test_two_likely_readings_stop_the_write_until_one_is_chosen(fill, run, teacher, tmp_path):
    tiers = [
        ("s", None, "top", TEXT[:2]),
        ("a", "s", "sub", WORDS),
        NAMELESS[2],
        ("y", "b", "as", []),
        ("z", "b", "as", []),
    ]
    path = tmp_path / "doubt.eaf"
    path.write_bytes(eaf(tiers))
    other = tmp_path / "other.txt"
    igtassist.write(igtassist.read(teacher), other)
    assert (
        '--tier "gloss=y" or --tier "gloss=z"'
        in run("suggest", path, "--train", other, "--engine", "lookup", status=1).stderr
    )
    assert path.read_bytes() == eaf(tiers)
    assert tier_values(fill(tiers, "--train", other, "--tier", "gloss=z"), "z") == GLOSSES


def test_empty_tiers_take_their_roles_from_the_glossed_files(fill, tmp_path):
    teacher = tmp_path / "teacher.eaf"
    teacher.write_bytes(eaf([*NAMELESS[:3], ("d", "b", "as", ["n", "sfx", "v", "sfx"] * 2), NAMELESS[3]]))
    path = fill(
        [TOP, ("a", "s", "sub", []), ("b", "a", "sub", []), ("d", "b", "as", []), ("c", "b", "as", [])],
        "--train",
        teacher,
    )
    assert tier_values(path, "c")[:8] == GLOSSES and tier_values(path, "d")[:2] == ["n", "sfx"]


def test_a_controlled_vocabulary_is_referred_to(fill):
    vocabulary = (
        b'<CONTROLLED_VOCABULARY CV_ID="v"><DESCRIPTION LANG_REF="en"/><CV_ENTRY_ML CVE_ID="e1"><CVE_VALUE '
        b'LANG_REF="en">PL</CVE_VALUE></CV_ENTRY_ML></CONTROLLED_VOCABULARY>'
    )

    def add(data):
        data = data.replace(b'ID="as-type"', b'ID="as-type" CONTROLLED_VOCABULARY_REF="v"')
        return data.replace(b"</ANNOTATION_DOCUMENT>", vocabulary + b"</ANNOTATION_DOCUMENT>")

    assert etree.parse(fill(NAMELESS, prepare=add)).xpath("//*[@CVE_REF='e1']/*/text()") == ["PL"]


def test_reject_keeps_a_morph_with_human_work_beneath_it(fill, run):
    path = fill([*NAMELESS, ("ps", "b", "as", ["n"])])
    root = etree.parse(path).getroot()
    morph = root.xpath("TIER[@TIER_ID='b']//@ANNOTATION_ID")[8]
    annotation = (
        f'<REF_ANNOTATION ANNOTATION_ID="a900" ANNOTATION_REF="{morph}"><ANNOTATION_VALUE>n</ANNOTATION_VALUE>'
        "</REF_ANNOTATION>"
    )
    root.find("TIER[@TIER_ID='ps']").append(etree.fromstring(f"<ANNOTATION>{annotation}</ANNOTATION>"))
    run("reject", write_xml(root, path))
    assert analyses(path)[4:] == [("kediler", "kedi-ler", ""), ("geldi", "", "")] and not eaf_faults(path)


def test_refresh_rebuilds_our_words_of_a_retyped_sentence(fill, run, teacher):
    path = fill([("s", None, "top", TEXT[2:])], "--train", teacher)
    path.write_bytes(path.read_bytes().replace(b"kediler geldi", b"evler gitti"))
    run("suggest", path, "--engine", "lookup", "--train", teacher)
    assert tier_values(path, "a") == ["kediler", "geldi"]
    run("suggest", path, "--engine", "lookup", "--train", teacher, "--refresh")
    assert analyses(path) == [("evler", "ev-ler", "house-PL"), ("gitti", "git-ti", "go-PST")]


def test_morphs_follow_their_chain_and_broken_links_are_reported(tmp_path):
    root = etree.fromstring(eaf(NAMELESS))
    morphs = root.find("TIER[@TIER_ID='b']")
    morphs[:] = reversed(morphs)
    assert analyses(write_xml(root, tmp_path / "a.eaf"))[0] == ("evler", "ev-ler", "house-PL")
    morphs[0][0].set("ANNOTATION_REF", "nowhere")
    assert any("broken references" in problem for problem in document(write_xml(root, tmp_path / "a.eaf")).problems)


def test_tone_numbers_are_not_taken_for_references(tmp_path):
    path = tmp_path / "a.eaf"
    path.write_bytes(
        eaf(
            [
                ("r", None, "top", [f"t.{n:03}" for n in range(5)]),
                ("s", "r", "as", ["ŋa55 li21", "ma33 tsa55", "li21", "po44 ŋa55", "tsa55 ma33"]),
            ]
        )
    )
    assert [word.form for word in words(path)][:3] == ["ŋa55", "li21", "ma33"]


def change(path, tier, index, value):
    root = etree.parse(path).getroot()
    root.xpath("TIER[@TIER_ID=$name]//ANNOTATION_VALUE", name=tier)[index].text = value
    write_xml(root, path)


def test_only_ok_or_no_flag_confirms(fill, run):
    path = fill(NAMELESS)
    change(path, "review", 0, "wrong?")
    change(path, "review", 1, "OK")
    assert [(word.suggested, word.glossed) for word in words(path)[4:]] == [(True, False), (False, True)]


def test_half_a_suggestion_is_not_approved_and_our_gloss_is_not_approved_with_yours(fill, run):
    path = fill([*NAMELESS[:2], ("b", "a", "sub", [*MORPHS, MORPHS[2]]), ("c", "b", "as", [*GLOSSES, "cat"])])
    change(path, "c", 8, "kitten")
    change(path, "c", 11, "")
    mixed, half = words(path)[4:]
    assert mixed.suggested and half.declined and Status.HUMAN not in half.statuses
    run("reject", path)
    assert [gloss for _, _, gloss in analyses(path)[4:]] == ["kitten-***", "come-***"]


def test_other_roles_than_those_written_with_are_refused(fill, run):
    path = fill(NAMELESS)
    assert "other roles for its tiers" in run("suggest", path, "--tier", "ignore=c", status=1).stderr
    run("reject", path, "--tier", "ignore=c")
    assert tier_values(path, "c") == GLOSSES


def test_morphemes_with_no_words_above_them_are_read_and_not_filled(run, tmp_path):
    path = tmp_path / "a.eaf"
    flat = [MORPHS[0] + MORPHS[1], MORPHS[2] + MORPHS[3]]
    path.write_bytes(before := eaf([TOP, ("b", "s", "sub", flat), ("c", "b", "as", GLOSSES)]))
    assert analyses(path)[:2] == [("evler", "ev-ler", "house-PL"), ("geldi", "gel-di", "come-PST")]
    assert "no tier of words" in run("suggest", path, "--engine", "lookup", status=1).stderr
    assert path.read_bytes() == before
    run("suggest", path, "--engine", "lookup", "-o", tmp_path / "b.eaf")
    assert analyses(tmp_path / "b.eaf")[-2] == ("kediler", "kedi-ler", "cat-PL")


def test_check_names_unused_tiers_and_flags_with_no_record(fill, run):
    path = fill([*NAMELESS, ("gesture", None, "top", ["nod"])])
    path.write_bytes(path.read_bytes().replace(b'"words"', b"words"))
    said = run("check", path).stdout
    assert "not used:    tier gesture" in said and "2 flagged word(s) no longer match" in said
