"""Which sentence and which word an analysis goes under."""

import unicodedata

import pytest

import igtassist
from tests import flex_projects, toy
from tests.helpers import eaf, eaf_faults, tier_values
from tests.workflows.merge.texts import STORY, changed, forms, glossed, held, original, text_of, tiers, timed

LAYOUTS = pytest.mark.parametrize("layout", [{}, {"empty": True}, {"words": True}], ids=["bare", "empty", "words"])
YES = ("evet:yes", "evet:indeed", "evet:right")


@LAYOUTS
@pytest.mark.parametrize("sentences", [timed(), STORY, timed(offset=4321)], ids=["timed", "untimed", "shifted"])
def test_the_analyses_go_under_their_own_sentences(tmp_path, layout, sentences):
    path = original(tmp_path, tiers(**layout))
    report = igtassist.merge(glossed(tmp_path, sentences), path)
    assert held(path) == STORY and not eaf_faults(path)
    assert (report.brought, report.matched, report.differences, report.new, report.recut) == (15, 5, [], [], [])


def test_times_that_the_export_shifted_by_the_recordings_offset_tell_like_sentences_apart(tmp_path):
    recording = '<MEDIA_DESCRIPTOR MEDIA_URL="file:///a.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="10000"/>'
    path = original(tmp_path, tiers((*YES, YES[0])), header=recording)
    igtassist.convert(path, tmp_path / "out.flextext", to="flex-import")
    [sent] = igtassist.read(tmp_path / "out.flextext")
    back = [(analysis, own.start, own.end) for analysis, own in zip(YES, sent.sentences, strict=False)]
    igtassist.merge(glossed(tmp_path, back), path)
    assert back[0][1] == 10_000 and held(path) == (*YES, "") and b'TIME_ORIGIN="10000"' in path.read_bytes()


def test_two_speakers_who_say_the_same_at_once_keep_their_own(tmp_path):
    path = original(tmp_path, tiers((STORY[0], YES[0])), tiers((STORY[1], YES[1]), speaker="B"))
    igtassist.merge(glossed(tmp_path, timed((STORY[1], YES[1]), speaker="B") + timed((STORY[0], YES[0]))), path)
    assert (held(path), held(path, "B")) == ((STORY[0], YES[0]), (STORY[1], YES[1]))


def test_a_speaker_whom_the_original_lacks_does_not_take_anothers_sentence(tmp_path):
    back = glossed(tmp_path, [timed()[0], (YES[1], 10_000, 20_000, "C"), (YES[0], 10_000, 20_000, "A")])
    report = igtassist.merge(back, path := original(tmp_path, tiers((STORY[0], YES[0]))))
    assert held(path) == (STORY[0], YES[0]) and [item.where.speaker for item in report.new] == ["C"]


def test_without_times_like_sentences_go_by_their_order(tmp_path):
    story = (YES[0], STORY[0], YES[1], YES[2], STORY[1], YES[0])
    path = original(tmp_path, tiers(story))
    igtassist.merge(glossed(tmp_path, story), path)
    assert held(path) == story


def test_one_of_two_like_sentences_without_times_is_listed_and_not_guessed(tmp_path):
    path = original(tmp_path, tiers((STORY[0], YES[0], YES[1], STORY[1])))
    report = igtassist.merge(glossed(tmp_path, (STORY[0], YES[1], STORY[1])), path)
    assert held(path) == (STORY[0], "", "", STORY[1]) and [item.text for item in report.new] == ["evet"]


def test_a_sentence_that_has_been_moved_in_elan_is_found_by_its_text(tmp_path):
    back = timed()
    back[2] = (STORY[2], 90_000, 95_000, "A")
    igtassist.merge(glossed(tmp_path, back), path := original(tmp_path))
    assert held(path) == STORY


FIRST, SECOND = "köpek-ler:dog-PL", "bahçe-de:garden-LOC uyu-du:sleep-PST"
RECUTS = {
    "split, times on the first half": [(FIRST, 10_000, 20_000, "A"), SECOND, timed()[2]],
    "split, times shared out": [(FIRST, 10_000, 13_000, "A"), (SECOND, 13_000, 20_000, "A"), timed()[2]],
    "split, no times": [FIRST, SECOND, STORY[2]],
    "joined, times of the first": [(f"{STORY[1]} {STORY[2]}", 10_000, 20_000, "A")],
    "joined, times of both": [(f"{STORY[1]} {STORY[2]}", 10_000, 30_000, "A")],
    "joined, no times": [f"{STORY[1]} {STORY[2]}"],
    "boundary moved": [(FIRST, 10_000, 20_000, "A"), (f"{SECOND} {STORY[2]}", 20_000, 30_000, "A")],
}


@pytest.mark.parametrize("middle", RECUTS.values(), ids=RECUTS)
def test_recut_sentences_find_their_way_home(tmp_path, middle):
    path = original(tmp_path)
    report = igtassist.merge(glossed(tmp_path, [timed()[0], *middle, *timed()[3:]]), path)
    assert held(path) == STORY and report.recut[0].where.number == 2 and not report.new


def test_a_short_sentence_is_not_swallowed_by_one_that_has_got_more_words(tmp_path):
    first = "sonra:then kadın:woman o:that an:time evden:ABL su:water al:take da:too"
    path = original(tmp_path, tiers((STORY[0], "sonra kadın evden su al da", "ha")))
    igtassist.merge(glossed(tmp_path, timed((STORY[0], f"{first.replace('an:', 'zaman:')} ha:EMPH"))), path)
    assert held(path)[2] == "ha:EMPH"


def test_sentences_that_were_joined_across_another_speakers_part_again(tmp_path):
    path = original(tmp_path, tiers(STORY[:2]), tiers(STORY[2:4], speaker="B", offset=5000))
    back = [(f"{STORY[0]} {STORY[1]}", 0, 10_000, "A"), *timed(STORY[2:4], offset=5000, speaker="B")]
    igtassist.merge(glossed(tmp_path, back), path)
    assert (held(path), held(path, "B")) == (STORY[:2], STORY[2:4])


@pytest.mark.parametrize(
    "new",
    ["kuş:bird ağac-a:tree-DAT kon-du:land-PST", ("kuş:bird kon-du:land-PST öt-tü:sing-PST", 20_000, 30_000), STORY[0]],
    ids=["untimed", "at the time of a deleted one", "like another"],
)
def test_a_new_sentence_is_listed_and_goes_nowhere(tmp_path, new):
    path = original(tmp_path)
    report = igtassist.merge(glossed(tmp_path, [*timed()[:2], new, *timed()[3:]]), path)
    assert held(path) == changed(STORY, s2="")
    assert [(item.where.number, item.analyses) for item in report.new] == [(3, 3)]
    assert [item.text for item in report.missing] == ["kadın su getirdi"]


def test_a_new_sentence_does_not_take_the_place_of_a_deleted_word_that_it_resembles(tmp_path):
    shortened = ("su:water getir-di:bring-PST", 20_000, 30_000, "A")
    back = glossed(tmp_path, [*timed()[:2], "kuş:bird kon-du:land-PST kadı:judge", shortened, *timed()[3:]])
    report = igtassist.merge(back, path := original(tmp_path))
    assert held(path)[2] == "kadın su:water getir-di:bring-PST" and [item.analyses for item in report.new] == [3]


REWORDINGS = {
    "respelled": ("kadın:woman suu:water getir-di:bring-PST", ("su", "suu")),
    "split": ("kadın:woman su:water getir:bring di:PST", ("getirdi", "getir di")),
    "joined": ("kadın:woman su-getir-di:water-bring-PST", ("su getirdi", "sugetirdi")),
    "added": ("kadın:woman bize:us su:water getir-di:bring-PST", ("", "bize")),
    "added first": ("o:that kadın:woman su:water getir-di:bring-PST", ("", "o")),
    "added last": ("kadın:woman su:water getir-di:bring-PST ha:EMPH", ("", "ha")),
}


@LAYOUTS
@pytest.mark.parametrize(("sentence", "difference"), REWORDINGS.values(), ids=REWORDINGS)
def test_other_words_are_brought_in_and_the_transcription_stays(tmp_path, layout, sentence, difference):
    path, story = original(tmp_path, tiers(**layout)), changed(STORY, s2=sentence)
    before = path.read_bytes()
    report = igtassist.merge(glossed(tmp_path, timed(story)), path)
    assert held(path) == story and tier_values(path, "tx@A") == list(map(text_of, STORY)) and not eaf_faults(path)
    assert [(item.where.number, item.original, item.glossed) for item in report.differences] == [(3, *difference)]
    igtassist.undo(path)
    assert path.read_bytes() == before


def test_several_changes_of_one_sentence_all_reach_its_word_tier(tmp_path):
    story = changed(STORY, s1="köpek:dog ler:PL bahce-de:garden-LOC hep:always uyu:sleep du:PST")
    igtassist.merge(glossed(tmp_path, timed(story)), path := original(tmp_path, tiers(words=True)))
    assert held(path) == story and not eaf_faults(path)


def test_a_word_that_the_glossed_text_lacks_stays(tmp_path):
    back = glossed(tmp_path, timed(changed(STORY, s2="kadın:woman getir-di:bring-PST")))
    report = igtassist.merge(back, path := original(tmp_path, tiers(words=True)))
    assert held(path)[2] == "kadın:woman su getir-di:bring-PST"
    assert [(item.original, item.glossed) for item in report.differences] == [("su", "")]


def glosses(path, number):
    words = igtassist.read(path)[0].sentences[number].words
    return [(word.form, [morpheme.gloss for morpheme in word.morphemes]) for word in words]


@pytest.mark.parametrize("name", ["split", "joined", "added"])
def test_words_with_times_of_their_own_stay_and_share_the_morphemes_out(tmp_path, name):
    path = original(tmp_path, tiers(words=True, kind="in"))
    report = igtassist.merge(glossed(tmp_path, timed(changed(STORY, s2=REWORDINGS[name][0]))), path)
    assert glosses(path, 2) == [("kadın", ["woman"]), ("su", ["water"]), ("getirdi", ["bring", "PST"])]
    assert [item.word for item in report.left_out] == (["bize"] if name == "added" else [])
    assert len(report.differences) == 1 and not eaf_faults(path)


def test_words_that_are_the_only_transcription_are_not_respelled(tmp_path):
    own = [("ref", None, "top", [f"s.{n}" for n in range(5)]), ("words", "ref", "sub", list(map(forms, STORY)))]
    (path := tmp_path / "story.eaf").write_bytes(eaf(own))
    igtassist.merge(glossed(tmp_path, timed(changed(STORY, s2=REWORDINGS["respelled"][0]))), path)
    assert glosses(path, 2)[1] == ("su", ["water"])


def test_capitals_punctuation_and_unicode_forms_are_no_differences(tmp_path):
    path = original(tmp_path, tiers(changed(STORY, s1="Köpekler, ara-sıra/x o'nu uyudu."), words=False))
    back = "köpek-ler:dog-PL ara:gap - sıra:row o:he ' nu:ACC uyu-du:sleep-PST ."
    report = igtassist.merge(glossed(tmp_path, timed(changed(STORY, s1=unicodedata.normalize("NFD", back)))), path)
    assert held(path)[1] == "Köpekler/köpek-ler:dog-PL , ara-sıra/ara-sıra:gap-row o'nu/o-nu:he-ACC uyu-du:sleep-PST ."
    assert not report.differences


def test_of_many_texts_only_the_originals_is_used(tmp_path):
    retold = timed((*STORY[:2], "kadın:lady su:juice getir-di:fetch-PST", "kuş:bird kon-du:land-PST", "bit-ti:end-PST"))
    others = [timed([f"taş{n}:stone düş-tü:fall-PST"] * 5) for n in range(20)]
    unglossed = timed([text_of(sentence) for sentence in STORY])
    back = glossed(tmp_path, *others, unglossed, retold, timed(changed(STORY, s2="kadın su getirdi")))
    report = igtassist.merge(back, path := original(tmp_path), dry_run=True)
    assert (report.title, report.brought) == ("Text 23", 12) and "Text 21" in report.other_versions
    assert igtassist.merge(back, path, text="Text 22").title == "Text 22" and "juice" in held(path)[2]


def test_a_recording_that_became_two_texts_gets_both(tmp_path):
    report = igtassist.merge(glossed(tmp_path, timed()[:2], timed()[2:]), path := original(tmp_path))
    assert held(path) == STORY and (report.title, report.other_versions) == ("Text 1, Text 2", [])


def test_another_text_at_the_same_times_is_refused(tmp_path, run):
    path, back = original(tmp_path), glossed(tmp_path, timed(("kuş:bird kon-du:land-PST",) * 4 + STORY[4:]))
    before = path.read_bytes()
    error = run("merge", back, "--into", path, status=1).stderr
    assert "back.flextext: its text does not have the sentences of story.eaf" in error and path.read_bytes() == before


def test_a_backup_gives_what_a_person_chose(tmp_path):
    project = flex_projects.Project()
    for form, gloss, kind in (("ev", "house", "stem"), ("den", "ABL", "suffix"), ("su", "water", "stem")):
        project.entry(form, [gloss], kind)
    project.sentence(["adam", ("evden", [("ev", "house"), ("-den", "ABL")]), "çıktı"], "The man left.")
    project.sentence(["kadın", ("su", [("su", "water")]), "getirdi"], "She brought water.")
    project.save(tmp_path / "project.fwbackup")
    report = igtassist.merge(tmp_path / "project.fwbackup", path := original(tmp_path, tiers(STORY[:3], empty=True)))
    assert held(path) == ("adam ev-den:house-ABL çıktı", "", "kadın su:water getirdi")
    assert report.lines_left_out == ["category", "citation", "type"]


def test_a_toolbox_text_of_few_words_comes_home_without_times(tmp_path):
    lines = toy.sentences(60)
    (back := tmp_path / "story.txt").write_text(toy.toolbox(lines[:20] + lines[21:]), "utf-8")
    (path := tmp_path / "story.eaf").write_bytes(eaf(toy.elan_tiers(lines, glossed=0)))
    report = igtassist.merge(back, path)
    assert [gloss.lstrip("-") for gloss in tier_values(path, "ge@A")] == toy.per_morph(lines[:20] + lines[21:], "gloss")
    assert [item.where.id for item in report.missing] == ["story.A020"]
