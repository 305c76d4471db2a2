import unicodedata

import pytest

from igtassist import Morpheme, Sentence, Word
from igtassist.igt.orthography import Orthography, orthography_of
from igtassist.igt.spelling import fold, plain, translation_words


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_capital_i_with_a_dot_folds_to_a_plain_one(form):
    assert fold(unicodedata.normalize(form, "İzmir")) == "izmir"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ฉันกินข้าว", ["ฉัน", "กิน", "ข้าว"]),
        ("मैं घर जाता हूँ।", ["मैं", "घर", "जाता", "हूँ"]),
        ("நான் வீட்டுக்கு", ["நான்", "வீட்டுக்கு"]),
        ("‘He didn’t see l'eau.’", ["He", "didn’t", "see", "l'eau"]),
    ],
)
def test_translations_are_cut_by_unicode_s_rules(text, expected):
    assert translation_words(text) == expected


def test_vowel_signs_are_letters_and_accents_are_not():
    assert plain("काम") != plain("कम") and plain("kám") == "kam"


def test_a_transcription_is_cut_only_at_spaces_and_punctuation():
    assert [word.form for word in Orthography().tokenise("กินข้าว\u200bแล้ว हूँ। 'a'ingae")] == [
        "กินข้าว",
        "แล้ว",
        "हूँ",
        "।",
        "'a'ingae",
    ]


def test_punctuation_that_strays_onto_the_morpheme_line_is_no_letter():
    rows = [[("ta,", "go"), ("ko", "he"), ("sul.", "sleep")], [("ko", "he"), ("ta", "go"), ("min.", "eat")]]
    assert not orthography_of(
        [Sentence(words=[Word(form, [Morpheme(form, gloss)]) for form, gloss in row]) for row in rows]
    )
