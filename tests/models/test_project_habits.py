"""What a project holds besides its glossed words: gaps, placeholders, categories, further languages, unglossed text."""

import random

import pytest

import igtassist
from igtassist import Morpheme, Sentence, Text, Word
from igtassist.igt import leipzig
from igtassist.igt.model import SURE
from igtassist.models.glosser import Glosser
from igtassist.workflows.plan import LEFT_BY_HABIT
from tests import toy

RUSSIAN = [
    "короче",
    "обратно",
    "целый",
    "корзина",
    "шляпа",
    "груша",
    "вообще",
    "потом",
    "значит",
    "давай",
    "конечно",
    "просто",
    "машина",
    "дорога",
]


def sentence_of(line, spanish=False):
    words = []
    for form, morphs in zip(line.forms, line.words, strict=True):
        morphemes = [leipzig.morpheme(morph.form, morph.gloss) for morph in morphs]
        for morpheme, morph in zip(morphemes, morphs, strict=True):
            morpheme.category = morph.category
            morpheme.other_glosses = {"es": morph.spanish} if spanish else {}
        words.append(Word(form, morphemes))
    return Sentence(line.text, words, {"en": line.english} | ({"es": line.spanish} if spanish else {}))


def corpus(count=80, **options):
    return [sentence_of(line, **options) for line in toy.sentences(count)]


def asked(text, **translations):
    return Sentence(text, list(map(Word, text.split())), translations)


def trained(sentences, lexicon=()):
    return Glosser.untrained(sentences, lexicon).train()


def best(model, text, **translations):
    return [ranked[0] if ranked else None for ranked in model.suggest([asked(text, **translations)])[0]]


VERB = toy.sentences(1)[0].forms[-1]


def with_gaps(forms):
    sentences = corpus()
    for sentence, form in zip([s for s in sentences if len(s.words) > 2], forms, strict=False):
        sentence.words.insert(1, Word(form))
        sentence.text = " ".join(word.form for word in sentence.words)
    return sentences


@pytest.mark.parametrize(
    ("left", "new"),
    [(RUSSIAN, "собака"), ([f"{a}{b}-" for a in "ptkm" for b in "aiu"], "lo-")],
    ids=["loans", "starts"],
)
def test_words_like_those_that_the_project_leaves_empty_are_left(tmp_path, left, new):
    model = trained(with_gaps(left))
    assert [analysis is None for analysis in best(model, f"{new} {left[0]} zuvakri {VERB}")] == [
        True,
        True,
        False,
        False,
    ]
    (tmp_path / "new.txt").write_text(f"\\t {new} zuvakri {VERB}\n\\l The camels.\n", "utf-8")
    [file] = igtassist.suggest(tmp_path / "new.txt", model=model).files
    assert (file.filled, file.left) == (2, {LEFT_BY_HABIT: 1})


def test_a_word_with_a_stem_from_the_dictionary_is_not_left():
    cow = Morpheme("корова", "cow")
    model = trained([*with_gaps(RUSSIAN), Sentence(words=[Word("корова", [cow])])], [cow])
    assert [analysis is None for analysis in best(model, "короваri собака")] == [False, True]


def test_a_habit_ends_when_its_gaps_are_glossed():
    model = trained(with_gaps(RUSSIAN))
    assert best(model, "собака", en="dog") == [None]
    model.learn([Sentence(words=[Word(form, [Morpheme(form, "thing")])]) for form in RUSSIAN])
    assert best(model, "собака", en="dog") != [None]


def test_a_model_without_its_further_translations_can_still_forget_a_sentence():
    sentences = corpus(spanish=True)
    model = trained(sentences)
    model.examples[:] = [example._replace(other_translations=()) for example in model.examples]  # as 0.2.0 saved them
    words = model.glossed_words
    model.learn(sentences[:1], forget=True)
    assert model.glossed_words == words - len(sentences[0].words)


def test_gaps_that_are_only_unfinished_work_are_filled():
    chance = random.Random(0)
    forms = [
        "".join(chance.choice("ptkmnslwy") + chance.choice("aeiou") for _ in range(2))
        + chance.choice(["ri", "go", "be"])
        for _ in range(20)
    ]
    assert all(best(trained(with_gaps(forms)), " ".join(forms)))


def test_a_false_start_in_double_brackets_does_not_keep_its_sentence_from_being_filled(tmp_path):
    (tmp_path / "a.txt").write_text(
        toy.backslash(toy.sentences(20)) + f"\n\\t <<fs>la> <<fs>> {VERB}\n\\l So.\n", "utf-8"
    )
    assert igtassist.suggest(tmp_path / "a.txt").filled == 1


def test_names_get_the_label_that_the_project_gives_all_names():
    sentences = corpus()
    for sentence, name in zip(
        sentences[::7], ["Anton", "Berta", "Carlos", "Dora", "Emil", "Frida", "Gustav", "Hedda"], strict=False
    ):
        sentence.words.insert(1, Word(name, [Morpheme(name, "PN")]))
        sentence.translations["en"] = sentence.translations["en"].replace(" ", f" and {name} ", 1)
    noun = toy.sentences(1)[0]
    analysis = best(
        trained(sentences), f"{noun.forms[0]} Viktor {VERB}", en=f"The {noun.words[0][0].gloss} and Viktor"
    )[1]
    assert leipzig.glosses(analysis.morphemes) == "PN"


@pytest.mark.parametrize("placeholder", ["%%", "???", "xxx"])
def test_a_placeholder_is_never_sure(placeholder):
    sentences = corpus()
    for sentence in sentences[:30]:
        sentence.words.insert(0, Word("eheh", [Morpheme("eheh", placeholder)]))
    assert best(trained(sentences), f"eheh {VERB}")[0].confidence < SURE


@pytest.mark.parametrize("translation", ["", "It melted in the ice."])
def test_a_stem_takes_only_the_affixes_of_its_category(translation):
    lexicon = [Morpheme("zuvak", "ice", category="n"), Morpheme("zuvak", "melt", category="v")]
    sentences = corpus()
    for sentence in sentences[:12]:
        sentence.words.insert(0, Word("zuvak", [Morpheme("zuvak", "ice", category="n")]))
    analyses = best(trained(sentences, lexicon), "zuvakgo zuvakbe", en=translation)
    assert [leipzig.glosses(analysis.morphemes) for analysis in analyses] == ["ice-LOC", "melt-PST"]


def test_an_affix_that_only_the_dictionary_has_goes_on_the_category_that_it_names():
    lexicon = [Morpheme("zuvak", "ice", category="n"), Morpheme("zuvak", "melt", category="v")]
    lexicon += [Morpheme("fu", "FUT", "-", category="v:Tense"), Morpheme("xo", "DIM", "-", category="n>n")]
    analyses = best(trained(corpus(), lexicon), "zuvakfu zuvakxo")
    assert [leipzig.glosses(analysis.morphemes) for analysis in analyses] == ["melt-FUT", "ice-DIM"]


def test_a_suffix_of_the_dictionary_is_no_stem():
    model = trained(corpus(), [Morpheme("zuvak", "CAUS", "-")])
    [[ranked]] = model.suggest([asked("zuvakri", en="camels")])
    assert "CAUS-PL" not in [leipzig.glosses(analysis.morphemes) for analysis in ranked]


@pytest.mark.parametrize(
    ("translations", "glosses"),
    [
        ({"en": "The camels sang.", "es": "El camello fue a cantar."}, ("camel", "camello")),
        ({"es": "El camello fue a cantar."}, ("", "camello")),
    ],
)
def test_a_new_stem_is_glossed_in_each_language_that_it_is_translated_into(tmp_path, translations, glosses):
    sings = next(line.forms[-1] for line in toy.sentences(30) if line.words[-1][0].gloss == "sing")
    igtassist.write([Text(sentences=corpus(spanish=True), gloss_language="en")], tmp_path / "a.flextext")
    igtassist.save(igtassist.train(tmp_path / "a.flextext"), tmp_path / "model")
    stem = best(igtassist.load(tmp_path / "model"), f"zuvakri {sings}", **translations)[0].morphemes[0]
    assert (stem.gloss, stem.other_glosses.get("es")) == glosses


@pytest.fixture
def mostly_unglossed(tmp_path):
    others = toy.sentences(100, seed=2)
    unglossed = [f"\\t {line.text}\n\\l {line.english}\n\n" for line in others]
    for line in others[:6]:
        unglossed.append(f"\\t zuvakri {line.forms[-1]}\n\\l The camels did {line.words[-1][0].gloss}.\n\n")
    path = tmp_path / "corpus.txt"
    path.write_text(toy.backslash(toy.sentences(40)) + "\n" + "".join(unglossed), "utf-8")
    return path


def test_a_new_stem_is_glossed_from_the_translations_of_unglossed_sentences(mostly_unglossed, tmp_path):
    (tmp_path / "new.txt").write_text(f"\\t zuvakgo {VERB}\n", "utf-8")
    igtassist.suggest(tmp_path / "new.txt", train=mostly_unglossed)
    word = igtassist.read(tmp_path / "new.txt")[0].sentences[0].words[0]
    assert leipzig.glosses(word.morphemes) == "camel-LOC"


def test_what_was_guessed_is_neither_saved_nor_shown_as_used(mostly_unglossed, tmp_path):
    model = igtassist.train(mostly_unglossed)
    analysis = best(model, f"zuvakri {VERB}")[0]
    assert (leipzig.glosses(analysis.morphemes), analysis.uses) == ("camel-PL", 0)
    igtassist.save(model, tmp_path / "model")
    assert "camel" not in (tmp_path / "model/model.json").read_text("utf-8")
    assert "camel" not in leipzig.glosses(best(igtassist.load(tmp_path / "model"), f"zuvakri {VERB}")[0].morphemes)
