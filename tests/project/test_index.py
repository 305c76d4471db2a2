"""The index of uses, and finding text in it."""

import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest

from igtassist.converters.document import ReadOptions
from igtassist.igt import leipzig, slots
from igtassist.igt.model import Sentence, Status, Word
from igtassist.igt.orthography import Orthography
from igtassist.igt.spelling import kind_of
from igtassist.project import corpus
from igtassist.project.index import Index, IndexedSentence
from igtassist.project.indexing import index_of, titles_of
from igtassist.project.languages import voices_of
from igtassist.project.search import SearchLine
from igtassist.project.uses import Level, Query, SentenceAddress, UseStatus
from tests import flex_projects, toy

FILE = Path("story.txt")


def word(form, morphs="", gloss="", status=Status.HUMAN):
    made = Word(form, leipzig.pair(morphs, gloss) if morphs else [], "" if morphs else gloss, kind_of(form))
    slots.set_status(made, slots.values(made), status)
    return made


def indexed(*sentences, orthography=None):
    index = Index(orthography)
    for number, sentence in enumerate(sentences):
        sentence = sentence if isinstance(sentence, Sentence) else Sentence(words=sentence)
        index.add(IndexedSentence(SentenceAddress(FILE, number), sentence, "The Fox", f"fox.{number}", not number))
    return index


def addresses(index, *query, **conditions):
    uses = index.uses(own := Query(*query, **conditions))
    assert len(uses) == index.count(own) == len(list(index.latest(own))) == index.analyses(own).total()
    return [(use.sentence.number, use.word, use.term.morpheme) for use in uses]


def test_whole_words_and_morphemes_are_found_once_for_each_use():
    index = indexed(
        [word("Em", "em", "house"), word("temem", "t-em-em", "POT-house-house"), word("em,", "em", "house")],
        [word("emi"), word("."), word("em")],
    )
    assert addresses(index, Level.WORD, "EM") == [(0, 0, None), (0, 2, None), (1, 2, None)]
    assert addresses(index, Level.MORPHEME, "em") == [(0, 0, 0), (0, 1, 1), (0, 1, 2), (0, 2, 0)]
    assert [use.word for use in index.uses(Query(Level.MORPHEME, "em"), 1, 3)] == [1, 1]
    assert not addresses(index, Level.WORD, ".")


def test_a_label_is_found_in_a_longer_gloss_and_under_a_whole_word():
    index = indexed([word("evi", "ev-i", "house-3SG.POSS"), word("atı", gloss="horse-$poss"), word("a", "a", "possum")])
    assert addresses(index, Level.LABEL, "poss") == [(0, 0, 1), (0, 1, 1)]
    assert addresses(index, Level.LABEL, "3SG.POSS") == [(0, 0, 1)]


def test_each_use_has_its_status_and_peoples_come_first():
    half = word("evler", "ev-ler", "house-PL")
    half.morphemes[1].status = Status.SUGGESTED
    guessed, suggested = (word("ev", "ev", "house", status) for status in (Status.GUESS, Status.SUGGESTED))
    index = indexed([word("ev", "ev"), guessed, suggested, half])
    found = [(use.word, use.term.status) for use in index.uses(Query(Level.MORPHEME, "ev"))]
    assert found == [(3, "human"), (2, "suggested"), (1, "guess"), (0, "open")]
    assert not addresses(index, Level.WORD, "evler", status=UseStatus.HUMAN)


def test_a_sentence_that_is_put_again_leaves_no_trace_of_how_it_was():
    index = indexed([word("at", "at", "horse"), word("ev", "ev", "house")])
    address = SentenceAddress(FILE, 0)
    index.put(address, replace(index[address].sentence, words=[word("at", "at", "steed")]))
    assert index.analyses(Query(Level.MORPHEME, "at")) == {("", "steed"): 1}
    assert not index.count(Query(Level.WORD, "ev")) and not index.holding("horse") and index.holding("steed")


def test_a_capital_i_stands_for_both_small_ones_which_stay_apart():
    index = indexed([word(form) for form in ("Irmak", "ırmak", "kır", "kir", "İki")])
    assert (
        addresses(index, Level.WORD, "ırmak") == addresses(index, Level.WORD, "IRMAK") == [(0, 0, None), (0, 1, None)]
    )
    assert addresses(index, Level.WORD, "kır") == [(0, 2, None)]
    assert addresses(index, Level.WORD, "iki") == [(0, 4, None)]


def test_words_are_found_by_their_letters_also_after_a_change():
    index = indexed([word("Atlar"), word("sat"), word("ev")])
    assert list(index.words_with("at", at_start=True)) == ["atlar"]
    index.put(SentenceAddress(FILE, 0), Sentence(words=[word("Atlar"), word("sat"), word("katat")]))
    assert list(index.words_with("at", at_start=False)) == ["atlar", "sat", "katat"]


def test_a_symbol_that_the_corpus_spells_with_is_part_of_the_word():
    index = indexed([word("ka?"), word("ka"), word("ka,")], orthography=Orthography("?"))
    assert addresses(index, Level.WORD, "ka") == [(0, 1, None), (0, 2, None)]


@pytest.fixture
def story():
    village = word("köyde", "köy-de", "village-LOC")
    village.gloss, village.morphemes[0].category, village.morphemes[1].category = "in a hamlet", "noun", "case"
    words = [word("Irmak"), word("küçük"), word("bir"), village, word(","), word("Ali’nin"), word("ΟΔΟΣ")]
    translations = {"en": "It isn't  a small village.", "de": "Die Straße"}
    return indexed(Sentence(words=words, translations=translations, speaker="Ayşe"), [word("başka")])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("küçük bir", [1, 2]),
        (unicodedata.normalize("NFD", "ÇÜK  B"), [1, 2]),
        ("ırmak", [0]),
        ("köy-de", [3]),
        ("-de", [3]),
        ("Village-loc", [3]),
        ("köyde,", [3, 4]),
        ("köyde , Ali'nin", [3, 4, 5]),
        ("δος", [6]),
        ("‘in a hamlet’", [3]),
        ("noun case", [3]),
        ("fox.0", []),
        ("The Fox", []),
        ("ayşe", []),
    ],
)
def test_any_run_of_text_is_found_at_its_words(story, text, words):
    (entry,) = story.holding(text)
    assert (entry.name, story.locate(entry, text).words) == ("fox.0", words)


@pytest.mark.parametrize(
    ("text", "marked"),
    [("isn’t a SMALL", "isn't  a small"), ("‘It is", "It is"), ("ge.’", "ge."), ("STRASSE", "Straße")],
)
def test_a_hit_in_a_translation_is_marked_there_and_in_no_word(story, text, marked):
    (entry,) = story.holding(text, SearchLine.TRANSLATION)
    found = story.locate(entry, text)
    assert (found.words, found.translation[slice(*found.span)]) == ([], marked)


def test_a_run_is_found_only_on_one_line_and_if_asked_only_whole(story):
    assert not story.holding("ΟΔΟΣ köy-de") and not story.holding("küçük", SearchLine.TRANSLATION)
    assert story.holding("küçük bir", SearchLine.WORDS, whole=True)
    assert not story.holding("küçük bi", SearchLine.WORDS, whole=True)
    assert not story.holding(" ")


def of_files(*paths):
    sources = corpus.read_all(paths, lambda path: ReadOptions())
    return index_of([voice for source in sources for voice in voices_of(source, "")], titles_of(sources))


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def test_a_text_in_two_files_is_counted_in_one_which_can_be_chosen(tmp_path):
    lines = toy.sentences(6) * 2
    one, other = written(tmp_path / "a.txt", toy.toolbox(lines)), written(tmp_path / "b.txt", toy.backslash(lines))
    index, past = of_files(one, other), Query(Level.LABEL, "PST")
    assert [use.sentence.path for use in index.uses(past)] == [one] * 12
    assert index.count(replace(past, with_repeated=True)) == 24
    index.prefer(SentenceAddress(other, 3))
    assert [use.sentence for use in index.uses(past) if use.sentence.number == 3] == [(other, 3)]
    assert index.count(past) == 12


def test_a_sentence_that_two_different_texts_have_is_counted_in_both(tmp_path):
    lines = toy.sentences(7)
    texts = (lines[:4], [lines[4], lines[1], *lines[5:]])
    index = of_files(*(written(tmp_path / f"{n}.txt", toy.backslash(text)) for n, text in enumerate(texts)))
    assert index.count(Query(Level.LABEL, "PST")) == 8


def test_a_backup_overrules_an_export_that_glosses_the_same_sentence_otherwise(tmp_path):
    line, project = toy.sentences(1)[0], flex_projects.Project()
    project.entry(line.forms[0], ["chosen"])
    project.sentence([(line.forms[0], [(line.forms[0], "chosen")])])
    project.save(backup := tmp_path / "project.fwbackup")
    guid = corpus.read_all(backup, lambda path: ReadOptions())[0].document.sentences[0].guid
    export = written(tmp_path / "a.flextext", toy.flextext([line]).replace("<phrase>", f'<phrase guid="{guid}">'))
    uses = of_files(export, backup).uses(Query(Level.WORD, line.forms[0]))
    assert [(use.sentence.path, use.term.gloss) for use in uses] == [(backup, "chosen")]


def test_files_of_one_name_are_told_apart(tmp_path):
    text = toy.toolbox(toy.sentences(3))
    paths = [written(tmp_path / folder / "a.txt", text) for folder in ("2019", "2020")]
    untitled = written(tmp_path / "2020" / "b.txt", toy.backslash(toy.sentences(3)))
    titles = titles_of(corpus.read_all([*paths, untitled], lambda path: ReadOptions()))
    assert sorted(titles.values()) == ["Story (2019/a.txt)", "Story (2020/a.txt)", "b.txt"]


def test_a_prefix_and_a_suffix_with_the_same_letters_are_counted_apart():
    index = indexed([word("jison", "j-ison", "F-say"), word("isonj", "ison-j", "say-CVB"), word("j", "j", "yes")])
    found = {text: [use.word for use in index.uses(Query(Level.MORPHEME, text))] for text in ("j-", "-j", "j")}
    assert found == {"j-": [0], "-j": [1], "j": [0, 1, 2]}


def test_a_sentence_is_found_by_the_title_and_reference_that_stand_over_its_hits():
    index = indexed([word("ev")], [word("at")])
    assert [entry.name for entry in index.holding("The Fox · fox.1")] == ["fox.1"]
