"""What a file declares, and conventional names, prevail over evidence. A near tie is a question."""

import re

import pytest

import igtassist
from tests import toy
from tests.converters.roles.variations import lower_labels
from tests.helpers import analyses, checked, eaf, eaf_faults, tier_values, words

LINES = toy.sentences(20)
WORDS = sum(len(line.words) for line in LINES)
TEXTS, ENGLISH = [line.text for line in LINES], [line.english for line in LINES]
FORMS = [line.forms for line in LINES]
UNITS = [[" ".join(forms[:2]), " ".join(forms[2:])] if len(forms) > 2 else [" ".join(forms)] for forms in FORMS]
CYRILLIC = str.maketrans("ptkmnslwyrgbaeiou", "пткмнслвйргбаеиоу")
OLD_SPELLING = str.maketrans({"k": "c", "w": "hu", "u": "o"})
LABEL_STYLES = {
    "lower case": lower_labels,
    "underscore": lambda gloss: re.sub(r"\b[A-Z]+\b", lambda label: "_" + label[0].lower(), gloss),
    "dollar": lambda gloss: re.sub(r"\b[A-Z]+\b", lambda label: "$" + label[0].lower(), gloss),
}


def morph_line(line, joiner="-"):
    return " ".join(line.hyphenated("form")).replace("-", joiner)


def gloss_line(line, joiner="-"):
    return " ".join(line.hyphenated("gloss")).replace("-", joiner)


def backslash(folder, fields, lines=LINES, references=True):
    """`fields` has a function from a line to its value, for each marker."""
    records = []
    for number, line in enumerate(lines):
        values = {"ref": f"story.{number:03}"} if references else {}
        values |= {marker: value(line) for marker, value in fields.items()}
        records.append("".join(f"\\{marker} {value}\n" for marker, value in values.items() if value is not None))
    (folder / "a.txt").write_text("\n".join(records), "utf-8")
    return folder / "a.txt"


def elan(folder, tiers, name="a.eaf"):
    (folder / name).write_bytes(eaf(tiers))
    return folder / name


def text(line):
    return line.text


def english(line):
    return line.english


@pytest.mark.parametrize("markers", [("tx", "mb", "ge", "ft"), ("xa", "xb", "xc", "xd")], ids=["usual", "nameless"])
@pytest.mark.parametrize("joiner", ["-", " -"], ids=["hyphenated", "in columns"])
@pytest.mark.parametrize("style", LABEL_STYLES)
def test_a_line_in_step_with_the_morphs_is_their_glosses_whatever_its_labels(run, tmp_path, style, joiner, markers):
    values = [text, lambda line: morph_line(line, joiner), lambda line: LABEL_STYLES[style](gloss_line(line, joiner))]
    [read] = checked(run, backslash(tmp_path, dict(zip(markers, [*values, english], strict=True))))
    found = [read["roles"][role] for role in ("text", "morph", "gloss", "translation")]
    assert (found, read["glossed"]) == ([[f"\\{marker}"] for marker in markers], WORDS)


def test_glosses_under_the_name_of_a_translation_are_known_by_their_marks(run, tmp_path):
    tiers = [
        ("said", None, "top", TEXTS),
        ("slow", "said", "as", [morph_line(line) for line in LINES]),
        ("close translation", "said", "as", [lower_labels(gloss_line(line)) for line in LINES]),
        ("English", "said", "as", ENGLISH),
    ]
    [read] = checked(run, elan(tmp_path, tiers))
    assert (read["roles"]["gloss"], read["roles"]["translation"]) == (["close translation"], ["English"])


def test_the_shared_task_s_gloss_line_keeps_its_role_when_no_sentence_aligns(run, tmp_path):
    fields = {"t": text, "g": lambda line: gloss_line(line) + " and more", "l": english}
    [read] = checked(run, backslash(tmp_path, fields, references=False))
    assert read["roles"]["gloss"] == ["\\g"] and len(read["problems"]) == len(LINES)


def test_an_option_for_one_marker_leaves_the_others_as_declared(run, tmp_path):
    fields = {"t": text, "g": lambda line: gloss_line(line) + " and more", "l": english}
    [read] = checked(run, backslash(tmp_path, fields, references=False), "--tier", "ignore=l")
    assert (read["roles"]["gloss"], read["unread"]) == (["\\g"], ["\\l lines"])


def test_flex_s_item_types_prevail_over_content(run, tmp_path):
    tiers = [
        ("A_phrase-txt-qaa", None, "top", TEXTS),
        ("A_word-txt-qaa", "A_phrase-txt-qaa", "sub", FORMS),
        ("A_morph-txt-qaa", "A_word-txt-qaa", "sub", toy.morph_forms(LINES)),
        ("A_morph-gls-en", "A_morph-txt-qaa", "as", toy.per_morph(LINES, "category")),
    ]
    path = elan(tmp_path, tiers)
    assert checked(run, path)[0]["roles"]["gloss"] == ["A_morph-gls-en"]
    assert "the file declares it" in run("check", path, "--explain").stdout
    assert checked(run, path, "--tier", "category=*gls*")[0]["roles"]["category"] == ["A_morph-gls-en"]


def test_a_usual_name_that_the_structure_belies_gives_way(run, tmp_path):
    fields = {"tx": text, "mb": lambda line: morph_line(line, " -"), "ge": lambda line: line.english + " So it was."}
    assert checked(run, backslash(tmp_path, fields))[0]["roles"]["translation"] == ["\\ge"]


@pytest.mark.parametrize("marks", ["-", ""])
def test_a_code_under_each_morph_is_no_translation(run, tmp_path, marks):
    def codes(line):
        tokens = morph_line(line, " -").split()
        return " ".join(marks + "Tok" if token[0] == "-" else ("Tok", "Spa")[len(token) % 2] for token in tokens)

    fields = {"tx": text, "mb": lambda line: morph_line(line, " -"), "ge": lambda line: gloss_line(line, " -")}
    [read] = checked(run, backslash(tmp_path, fields | {"zz": codes, "yy": english}))
    assert read["roles"]["translation"] == ["\\yy"]


def test_a_nameless_line_is_no_translation_beside_a_named_one_unless_check_asks(run, tmp_path):
    fields = {"tx": text, "ft": lambda line: line.spanish if line is LINES[0] else "", "zz": english}
    [read] = checked(run, backslash(tmp_path, fields))
    assert read["roles"]["translation"] == ["\\ft"]
    assert [problem.partition(",")[0] for problem in read["problems"]] == ["zz looks like a translation"]


def test_morphs_without_glosses_beside_a_line_in_step_are_a_problem(run, tmp_path):
    fields = {"tx": text, "mb": morph_line, "zz": lambda line: re.sub(r"\w+", "unknown", gloss_line(line))}
    [problem] = checked(run, backslash(tmp_path, fields))[0]["problems"]
    assert "have no glosses" in problem and '--tier "gloss=zz"' in problem


def with_a_clitic_apart(line):
    return f"{line.text[:-2]} {line.text[-2:]}"


def with_suffixes_apart(line):
    return morph_line(line, " ")


@pytest.mark.parametrize(
    "spelling",
    [lambda line: line.text.translate(CYRILLIC), lambda line: line.text.translate(OLD_SPELLING), with_a_clitic_apart],
    ids=["another script", "an older orthography", "more words"],
)
@pytest.mark.parametrize("kind", ["eaf", "txt"])
def test_a_second_spelling_is_carried_along_and_never_glossed(run, tmp_path, kind, spelling):
    teacher = tmp_path / "teacher.flextext"
    teacher.write_text(toy.flextext(LINES), "utf-8")
    if kind == "eaf":
        spelled = [spelling(line) for line in LINES]
        path = elan(tmp_path, [("tx", None, "top", TEXTS), ("zz", "tx", "as", spelled), ("ft", "tx", "as", ENGLISH)])
    else:
        path = backslash(tmp_path, {"tx": text, "zz": spelling, "ft": english})
    [read] = checked(run, path)
    assert [name.lstrip("\\") for name in read["roles"]["spelling"]] == ["zz"] and not read["problems"]
    igtassist.suggest(path, train=teacher, engine="lookup")
    assert analyses(path) == analyses(teacher)
    run("convert", path, "--to", "json", "-o", tmp_path / "a.json")
    first = igtassist.read(tmp_path / "a.json")[0].sentences[0]
    assert spelling(LINES[0]) in [extra.value for extra in first.extras]


def test_morphs_without_marks_are_known_by_the_glosses_that_follow_them(run, tmp_path):
    fields = {"tx": text, "zz": with_suffixes_apart, "yy": lambda line: gloss_line(line, " ")}
    [read] = checked(run, backslash(tmp_path, fields))
    assert (read["roles"]["morph"], read["roles"]["gloss"]) == (["\\zz"], ["\\yy"])


def test_the_user_can_call_any_line_a_spelling(run, tmp_path):
    [read] = checked(run, backslash(tmp_path, {"tx": text, "mb": morph_line}), "--tier", "spelling=mb")
    assert read["roles"]["spelling"] == ["\\mb"] and "morph" not in read["roles"]


def respelled_morphs(glossed, names=("older", "newer"), above_glosses=0):
    older = [[form.translate(OLD_SPELLING) for form in word] for word in toy.morph_forms(LINES[:glossed])]
    older[::4] = [[""] * len(word) for word in older[::4]]
    return [
        ("tx", None, "top", TEXTS),
        ("wd", "tx", "sub", FORMS),
        (names[0], "wd", "sub", older),
        (names[1], names[0], "as", [form for word in toy.morph_forms(LINES[:glossed]) for form in word]),
        ("ge", names[above_glosses], "as", toy.per_morph(LINES[:glossed], "gloss")),
    ]


@pytest.mark.parametrize("names", [("older", "newer"), ("morph (old)", "morph")])
@pytest.mark.parametrize("glossed", [0, 10])
@pytest.mark.parametrize("above", [0, 1], ids=["glosses under the older", "under the newer"])
def test_morphs_are_read_from_and_written_to_the_tier_that_spells_the_words(run, tmp_path, above, glossed, names):
    teacher = elan(tmp_path, respelled_morphs(len(LINES), names, above), "teacher.eaf")
    [read] = checked(run, teacher)
    assert (read["roles"]["spelling"], read["roles"]["morph"], read["glossed"]) == ([names[0]], [names[1]], WORDS)
    path = elan(tmp_path, respelled_morphs(glossed, names, above))
    before, older = path.read_bytes(), tier_values(path, names[0])
    igtassist.suggest(path, train=teacher, engine="lookup")
    assert tier_values(path, names[1]) == tier_values(teacher, names[1]) and not eaf_faults(path)
    assert "".join(tier_values(path, names[0])) == "".join(older)
    igtassist.reject(path)
    assert path.read_bytes() == before


def test_the_user_can_keep_the_morphs_of_the_dividing_tier(run, tmp_path):
    path = elan(tmp_path, respelled_morphs(len(LINES)))
    assert checked(run, path, "--tier", "morph=older")[0]["roles"]["morph"] == ["older"]
    assert checked(run, path, "--tier", "spelling=older")[0]["roles"]["morph"] == ["newer"]


def test_words_are_cut_from_the_spelling_that_their_tier_hangs_from(tmp_path):
    teacher = tmp_path / "teacher.flextext"
    teacher.write_text(toy.flextext(LINES), "utf-8")
    hurried = [sentence.replace(" ", "", 1) for sentence in TEXTS]
    tiers = [("transcription", None, "top", hurried), ("careful", "transcription", "as", TEXTS)]
    path = elan(tmp_path, [*tiers, ("words", "careful", "sub", [])])
    igtassist.suggest(path, train=teacher, engine="lookup")
    assert tier_values(path, "words") == [form for forms in FORMS for form in forms]


def sentences_and_units(speaker):
    return [
        ("tx@A", None, "top", TEXTS, {"speaker": "A"}),
        ("ft@A", "tx@A", "as", ENGLISH),
        ("utterance@A", None, "top", UNITS, {"times": "tx@A", "speaker": speaker}),
    ]


@pytest.mark.parametrize("speaker", ["A", ""])
def test_the_same_speech_in_other_units_is_counted_and_filled_once(run, tmp_path, speaker):
    teacher = tmp_path / "teacher.flextext"
    teacher.write_text(toy.flextext(LINES), "utf-8")
    path = elan(tmp_path, sentences_and_units(speaker))
    [read] = checked(run, path)
    assert (read["words"], read["roles"]["spelling"], read["problems"]) == (WORDS, ["utterance@A"], [])
    assert igtassist.suggest(path, train=teacher, engine="lookup").filled == WORDS == len(words(path))


@pytest.mark.parametrize("told", [[], ["--tier", "spelling=tx@A"]], ids=["found", "told"])
def test_units_that_have_the_words_take_the_translations_of_their_sentences(run, tmp_path, told):
    teacher = tmp_path / "teacher.flextext"
    teacher.write_text(toy.flextext(LINES), "utf-8")
    path = elan(tmp_path, [*sentences_and_units("A"), ("words@A", "utterance@A", "sub", [])])
    before = path.read_bytes()
    run("suggest", path, "--train", teacher, "--engine", "lookup", *told)
    found = [(sentence.text, sentence.translation()) for sentence in igtassist.read(path)[0].sentences]
    assert found == [(unit, english) for units, english in zip(UNITS, ENGLISH, strict=True) for unit in units]
    assert len(tier_values(path, "words@A")) == WORDS
    igtassist.reject(path)
    assert path.read_bytes() == before


def test_words_under_the_parts_of_a_sentence_are_those_of_the_parts(run, tmp_path):
    in_units = [unit.split() for units in UNITS for unit in units]
    tiers = [("tx", None, "top", TEXTS), ("iu", "tx", "in", UNITS), ("words", "iu", "sub", in_units)]
    [read] = checked(run, elan(tmp_path, tiers))
    assert (read["words"], read["roles"]["text"], read["roles"]["word"]) == (WORDS, ["iu"], ["words"])


def test_a_line_that_always_goes_word_for_word_is_a_gloss_although_it_has_no_labels(run, tmp_path):
    stems = [" ".join(gloss.lower().split("-")[0] for gloss in line.hyphenated("gloss")) for line in LINES]
    [read] = checked(run, elan(tmp_path, [("tx", None, "top", TEXTS), ("English", "tx", "as", stems)]))
    assert (read["roles"]["gloss"], read["glossed"]) == (["English"], WORDS)


def test_a_citation_line_can_be_added_beside_hyphenated_forms(tmp_path):
    def tiers(lines):
        cut, glosses = ([token for line in lines for token in line.hyphenated(name)] for name in ("form", "gloss"))
        below = {"seg": cut, "cf": [form.translate(OLD_SPELLING) for form in cut], "gl": glosses}
        above = [("tx", None, "top", TEXTS), ("wd", "tx", "sub", FORMS)]
        return above + [(name, "wd", "as", values) for name, values in below.items()]

    teacher = elan(tmp_path, tiers(LINES), "teacher.eaf")
    path = elan(tmp_path, [tier for tier in tiers([]) if tier[0] != "cf"])
    igtassist.suggest(path, train=teacher, engine="lookup")
    assert tier_values(path, "cf") == tier_values(teacher, "cf")


def test_speech_that_the_user_has_counted_twice_is_a_problem(run, tmp_path):
    [read] = checked(run, elan(tmp_path, sentences_and_units("A")), "--tier", "text=tx@A", "--tier", "text=utt*")
    assert read["words"] == 2 * WORDS and "counted twice" in read["problems"][0]


def test_a_near_tie_is_a_question_and_nothing_is_written(run, tmp_path):
    other = [line.text for line in toy.sentences(20, seed=5, language=7)]
    tiers = [("top", None, "top", [""] * 20), ("aa", "top", "as", TEXTS), ("bb", "top", "as", other)]
    path = elan(tmp_path, tiers)
    teacher = tmp_path / "teacher.flextext"
    teacher.write_text(toy.flextext(toy.sentences(5, seed=9, language=3)), "utf-8")
    before = path.read_bytes()
    assert '--tier "text=aa" or --tier "text=bb"' in run("suggest", path, "--train", teacher, status=1).stderr
    assert path.read_bytes() == before
    assert checked(run, path, "--tier", "text=bb")[0]["roles"]["text"] == ["bb"]


def test_each_speaker_is_compared_with_only_a_few_others(tmp_path, monkeypatch):
    from igtassist.converters.roles import speech

    calls = []
    monkeypatch.setattr(speech, "inside", lambda *spans: calls.append(spans) or 0.0)
    tiers = [(f"tx@S{n}", None, "top", TEXTS[:2], {"speaker": f"S{n}", "offset": 10**5 * n}) for n in range(200)]
    assert len(igtassist.read(elan(tmp_path, tiers))[0].sentences) == 400
    assert len(calls) < 20 * len(tiers)


@pytest.mark.parametrize(
    ("marker", "value"), [("or", lambda line: line.text.translate(CYRILLIC)), ("trs", lambda line: line.text + " ee")]
)
def test_the_text_is_the_line_that_the_morphs_cut_and_not_the_first(run, tmp_path, marker, value):
    [read] = checked(run, backslash(tmp_path, {marker: value, "tx": text, "mb": morph_line, "ge": gloss_line}))
    assert (read["roles"]["text"], read["roles"]["spelling"], read["glossed"]) == (["\\tx"], ["\\" + marker], WORDS)


def test_the_shared_task_s_markers_may_stand_in_toolbox_s_columns(run, tmp_path):
    fields = {"t": text, "m": lambda line: morph_line(line, " -"), "g": lambda line: gloss_line(line, " -")}
    assert checked(run, backslash(tmp_path, fields))[0]["glossed"] == WORDS


def test_a_nameless_gloss_line_counts_although_few_records_are_analysed(run, tmp_path):
    def at_first(value):
        return lambda line: value(line) if line in LINES[:2] else None

    [read] = checked(run, backslash(tmp_path, {"tx": text, "mb": at_first(morph_line), "zz": at_first(gloss_line)}))
    assert read["roles"]["gloss"] == ["\\zz"]


def hardly_filled(folder, morph):
    """A text of which one word in four gets a suggestion, with this as its only morph. Also gives its first bytes."""
    teacher = folder / "teacher.txt"
    teacher.write_text(f"\\t nuka\n\\m {morph}\n\\g 3SG\n", "utf-8")
    unknown = [" ".join(f"tolimbe{vowel}{other}" for other in "rsk") for vowel in "aeiou"]
    path = backslash(folder, {"tx": lambda words: f"{words} nuka"}, unknown)
    before = path.read_bytes()
    assert igtassist.suggest(path, train=teacher, engine="lookup").filled == len(unknown)
    return path, before


@pytest.mark.parametrize("morph", ["nuka", "ho"], ids=["spelled as the word", "suppletive"])
def test_a_line_that_we_have_written_keeps_its_role_however_little_it_holds(tmp_path, morph):
    path, before = hardly_filled(tmp_path, morph)
    assert [word.form for word in words(path) if word.suggested] == ["nuka"] * 5
    igtassist.reject(path)
    assert path.read_bytes() == before


def test_placeholders_do_not_count_against_a_line_of_morphs(run, tmp_path):
    path, _ = hardly_filled(tmp_path, "nuka")
    igtassist.accept(path)
    [read] = checked(run, path)
    assert (read["roles"]["morph"], read["glossed"], read["problems"]) == (["\\mb"], 5, [])
