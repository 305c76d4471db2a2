"""Words that are not just a row of affixes around one stem. A toy language shows a shape ten times."""

import random

import pytest

import igtassist
from igtassist import Sentence, Word
from igtassist.igt import leipzig

NOUNS = [
    "dog",
    "bird",
    "child",
    "woman",
    "man",
    "fish",
    "friend",
    "mother",
    "cat",
    "house",
    "river",
    "garden",
    "village",
    "road",
    "tree",
    "stone",
    "moon",
    "canoe",
    "basket",
    "knife",
    "net",
    "rope",
    "pig",
    "yam",
    "leaf",
    "star",
    "hill",
    "cloud",
    "drum",
    "shell",
]
VOICED = {"p": "b", "t": "d", "k": "g"}
NASAL = {"p": "m", "t": "n", "k": "ng"}

# From a stem, its gloss and another stem with its gloss: the word, its morpheme line and its gloss line.
SHAPES = {
    "copy before": lambda s, g, *_: (s[:2] + s, f"{s[:2]}~{s}", f"DISTR~{g}"),
    "copy before, with a hyphen": lambda s, g, *_: (s[:3] + s, f"{s[:3]}-{s}", f"RED-{g}"),
    "copy written as RED": lambda s, g, *_: (s[:2] + s, f"RED-{s}", f"DISTR-{g}"),
    "copy after": lambda s, g, *_: (s + s[-3:], f"{s}~{s[-3:]}", f"{g}~DISTR"),
    "whole copy": lambda s, g, *_: (s + s, f"{s}~{s}", f"{g}~DISTR"),
    "whole copy, spelled with a hyphen": lambda s, g, *_: (f"{s}-{s}", f"{s}~{s}", f"{g}~DISTR"),
    "whole copy, glossed twice": lambda s, g, *_: (s + s, f"{s}-{s}", f"{g}-{g}"),
    "copy and suffix": lambda s, g, *_: (s[:2] + s + "go", f"{s[:2]}~{s}-go", f"DISTR~{g}-LOC"),
    "infix": lambda s, g, *_: (s[0] + "um" + s[1:], f"{s[0]}<um>{s[1:]}", f"<DIM>{g}"),
    "late infix": lambda s, g, *_: (s[:-1] + "ni" + s[-1], f"{s[:-1]}<ni>{s[-1]}", f"{g}<DIM>"),
    "infix listed first": lambda s, g, *_: (s[0] + "um" + s[1:], f"um-{s}", f"DIM-{g}"),
    "circumfix": lambda s, g, *_: (f"ke{s}an", f"ke-{s}-an", f"NMLZ-{g}-NMLZ"),
    "compound": lambda s, g, t, h: (s + t, f"{s}-{t}", f"{g}-{h}"),
    "voicing": lambda s, g, *_: (s[:-1] + VOICED[s[-1]] + "i", f"{s}-i", f"{g}-ACC"),
    "nasal substitution": lambda s, g, *_: ("me" + NASAL[s[0]] + s[1:], f"meN-{s}", f"AV-{g}"),
    "lost vowel": lambda s, g, *_: (s[:-2] + s[-1] + "u", f"{s}-u", f"{g}-GEN"),
}


def stems(seed):
    chance = random.Random(seed)
    found = set()
    while len(found) < len(NOUNS):
        found.add("".join(map(chance.choice, ("ptk", "aeiou", "lsrwyh", "aeiou", "ptk"))))
    return list(zip(chance.sample(sorted(found), len(NOUNS)), NOUNS, strict=True))


def record(words, translation):
    text, morphemes, glosses = map(" ".join, zip(*words, strict=True))
    return f"\\t {text}\n\\m {morphemes}\n\\g {glosses}\n\\l {translation}\n\n"


@pytest.mark.parametrize("segmented", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_known_stems_are_analysed_in_a_shape_that_was_shown_ten_times(tmp_path, shape, segmented):
    nouns = stems(len(shape))
    sees = ("naba", "na-ba", "see-PST")
    plain = [
        record([(stem + form, stem + cut, gloss + label), sees], f"He saw {words} {gloss}.")
        for form, cut, label, words in (("", "", "", "the"), ("go", "-go", "-LOC", "it in the"))
        for stem, gloss in nouns
    ]
    shaped = [SHAPES[shape](*noun, *nouns[20 + number % 10 - number // 10]) for number, noun in enumerate(nouns[:20])]
    translations = [
        f"He saw some {' '.join(g for _, g, _ in leipzig.cut(word[2]) if g.islower()) or noun[1]}."
        for word, noun in zip(shaped, nouns, strict=False)
    ]
    records = plain + [
        record([word, sees], translation) for word, translation in zip(shaped[:10], translations, strict=False)
    ]
    random.Random(0).shuffle(records)
    (tmp_path / "a.txt").write_text("".join(records), "utf-8")
    model = igtassist.train(tmp_path / "a.txt")

    right = 0
    for (form, morphemes, glosses), translation in zip(shaped[10:], translations[10:], strict=True):
        given = [m for m in leipzig.pair(morphemes, "") if segmented]
        sentence = Sentence(words=[Word(form, given), Word("naba")], translations={"en": translation})
        best = model.suggest([sentence])[0][0][0]
        found = leipzig.segmentation(best.morphemes), leipzig.glosses(best.morphemes)
        right += found == (morphemes, glosses)
    assert right >= 8


@pytest.mark.parametrize("segmented", [False, True])
def test_a_compound_of_two_new_stems_takes_both_glosses_from_translations(tmp_path, segmented):
    nouns = stems(1)
    sees = ("naba", "na-ba", "see-PST")
    records = [record([(stem, stem, gloss), sees], f"He saw the {gloss}.") for stem, gloss in nouns * 2]
    for (stem, gloss), (other, its_gloss) in zip(nouns[:10], nouns[10:], strict=False):
        records.append(
            record([SHAPES["compound"](stem, gloss, other, its_gloss), sees], f"He saw the {gloss} {its_gloss}.")
        )
    # Without a segmentation, only their other uses show where the one stem ends.
    if not segmented:
        records += ["\\t zuvan naba\n\\l He saw the lizard.\n\n", "\\t dorum naba\n\\l He saw the cave.\n\n"] * 2
        records += [f"\\t {stem} naba\n\\l He saw the {gloss}.\n\n" for stem, gloss in nouns * 4]
    (tmp_path / "a.txt").write_text("".join(records), "utf-8")
    word = Word("zuvandorum", leipzig.pair("zuvan-dorum", "") if segmented else [])
    sentence = Sentence(words=[word, Word("naba")], translations={"en": "He saw the lizard cave."})
    best = igtassist.train(tmp_path / "a.txt").suggest([sentence])[0][0][0]
    assert (leipzig.segmentation(best.morphemes), leipzig.glosses(best.morphemes)) == ("zuvan-dorum", "lizard-cave")


def test_an_affix_that_is_usually_a_suffix_is_written_as_an_infix_where_it_is_one(tmp_path):
    nouns = stems(2)
    records = [record([(stem + "um", f"{stem}-um", f"{gloss}-DIM")], gloss) for stem, gloss in nouns[10:]]
    records += [record([(stem, stem, gloss)], gloss) for stem, gloss in nouns]
    records += [record([SHAPES["infix"](*noun)], noun[1]) for noun in nouns[1:10]]
    (tmp_path / "a.txt").write_text("".join(records), "utf-8")
    form, morphemes, _ = SHAPES["infix"](*nouns[0])
    sentence = Sentence(words=[Word(form)], translations={"en": nouns[0][1]})
    best = igtassist.train(tmp_path / "a.txt").suggest([sentence])[0][0][0]
    assert leipzig.segmentation(best.morphemes) == morphemes


def test_a_word_that_starts_with_a_stray_accent_is_analysed(tmp_path):
    (tmp_path / "a.txt").write_text(record([("naba", "na-ba", "see-PST")], "He saw."), "utf-8")
    [[ranked]] = igtassist.train(tmp_path / "a.txt").suggest([Sentence(words=[Word("\N{COMBINING DOT BELOW}zuvan")])])
    assert ranked
