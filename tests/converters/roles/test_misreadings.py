"""Each way in which a real file has been misread, on a small file of that kind."""

import pytest
from lxml import etree

import igtassist
from tests import toy
from tests.helpers import analyses, checked, eaf, eaf_faults, renamed, tier_values, words

LINES = toy.sentences(12)
WORDS = sum(len(line.words) for line in LINES)
TEXTS, ENGLISH, SPANISH = ([getattr(line, name) for line in LINES] for name in ("text", "english", "spanish"))
FORMS = [line.forms for line in LINES]
CORPA = toy.elan_tiers(LINES)
SPEECH = [("tx", None, "top", TEXTS), ("ft", "tx", "as", ENGLISH)]
REFERENCES = ("ref", None, "top", [f"talk_{n:03}" for n in range(12)])
USUAL = {"text": ["tx@A"], "word": ["mot@A"], "morph": ["mb@A"], "gloss": ["ge@A"], "translation": ["ft@A"]}
CYRILLIC = str.maketrans("ptkmnslwyrgbaeiou", "пткмнслвйргбаеиоу")
RESPELLED = str.maketrans("ptkmnslwyaeiou", "bdcvzxfqhöäyüe")


def cut_words(name, hyphen="-"):
    return [[token.replace("-", hyphen) for token in line.hyphenated(name)] for line in LINES]


def whole_lines(name):
    return ["\t".join(line.hyphenated(name)) for line in LINES]


def flex_speaker(speaker, lines, offset, spanish=None, english_glosses=None):
    def tier(name, parent, kind, values):
        return (f"{speaker}_{name}", parent and f"{speaker}_{parent}", kind, values, {"offset": offset})

    return [
        tier("phrase-segnum-en", None, "top", [str(n) for n in range(len(lines))]),
        tier("phrase-gls-es", "phrase-segnum-en", "as", spanish or [line.spanish for line in lines]),
        tier("word-txt-qaa", "phrase-segnum-en", "sub", [line.forms for line in lines]),
        tier("morph-txt-qaa", "word-txt-qaa", "sub", toy.morph_forms(lines)),
        tier("morph-gls-en", "morph-txt-qaa", "as", toy.per_morph(lines, "gloss")[:english_glosses]),
        tier("morph-gls-es", "morph-txt-qaa", "as", toy.per_morph(lines, "spanish")),
    ]


# Each kind's tiers, the roles that they must have (and no others of these), and how many words are glossed.
KINDS = {
    "codes are not speech": ([*SPEECH, ("doing", None, "top", ["cooking food", "at play"] * 2)], {"text": ["tx"]}, 0),
    "codes are no translation": ([*SPEECH, ("to", "tx", "as", [*"CAT"] * 4)], {"translation": ["ft"]}, 0),
    "comments are not speech": (
        [*CORPA, ("remarks", None, "top", [FORMS[0][0], "too quiet", FORMS[1][0]], {"type": "ref"})],
        USUAL,
        WORDS,
    ),
    "a gloss line that points at the morph line": (
        [
            *SPEECH,
            ("cut", "tx", "as", whole_lines("form")),
            ("sense", "tx", "as", whole_lines("gloss"), {"points": "cut"}),
        ],
        {"morph": ["cut"], "gloss": ["sense"], "translation": ["ft"]},
        WORDS,
    ),
    "a timed gloss under a timed word": (
        [*SPEECH, ("bits", "tx", "ts", FORMS), ("sense", "bits", "ts", toy.hyphenated(LINES, "gloss", "."))],
        {"word": ["bits"], "gloss": ["sense"]},
        WORDS,
    ),
    "glosses that subdivide the word": (
        [
            *SPEECH,
            ("wd", "tx", "sub", cut_words("form")),
            ("mb", "wd", "sub", toy.per_word(LINES, lambda w: [m.gloss for m in w])),
        ],
        {"word": ["wd"], "morph": [], "gloss": ["mb"]},
        WORDS,
    ),
    "metadata tiers": (
        [
            *CORPA,
            ("ref@NOBODY", None, "top", ["story.000"]),
            ("where@NOBODY", "ref@NOBODY", "as", ["Outside the school"]),
            ("how@NOBODY", "ref@NOBODY", "as", ["With a clip microphone"]),
        ],
        USUAL,
        WORDS,
    ),
    "a nearly blank root": (
        [("Ex", None, "top", [TEXTS[0]] + [""] * 11), ("said", "Ex", "sub", TEXTS), ("L3", "Ex", "sub", SPANISH)],
        {"text": ["said"], "translation": ["L3"], "morph": []},
        0,
    ),
    "text under a blank reference": (
        [
            ("ref", None, "top", [""] * 12),
            ("t", "ref", "as", TEXTS),
            ("fn", "ref", "as", SPANISH),
            ("fe", "ref", "sub", ENGLISH),
        ],
        {"text": ["t"], "translation": ["fn", "fe"]},
        0,
    ),
    "phones are no morphs": (
        [*SPEECH, ("wd", "tx", "in", FORMS), ("seg", "wd", "in", [list(form) for forms in FORMS for form in forms])],
        {"word": ["wd"], "morph": []},
        0,
    ),
    "a reference is no gloss": (
        [
            *CORPA,
            ("ref@B", None, "top", ["0090_story_AB-12"], {"type": "ref", "offset": 900_000}),
            ("tx@B", "ref@B", "as", ["oho."], {"type": "tx"}),
            ("ft@B", "ref@B", "as", ["Yes."], {"type": "ft"}),
        ],
        {"text": ["tx@A", "tx@B"], "id": ["ref@A", "ref@B"], "gloss": ["ge@A"]},
        WORDS,
    ),
    "a second spelling is no translation": (
        [*SPEECH, ("po", "tx", "as", [text.translate(RESPELLED) for text in TEXTS])],
        {"text": ["tx"], "translation": ["ft"], "gloss": []},
        0,
    ),
    "hyphenated siblings": (
        [
            *SPEECH,
            ("wd", "tx", "sub", FORMS),
            ("cut", "wd", "sub", toy.hyphenated(LINES, "form", "–")),
            ("sense", "wd", "sub", toy.hyphenated(LINES, "gloss", "–")),
        ],
        {"morph": ["cut"], "gloss": ["sense"]},
        WORDS,
    ),
    "siblings that go part by part": (
        [
            *SPEECH,
            ("wd", "tx", "sub", FORMS),
            ("cut", "wd", "sub", toy.morph_forms(LINES)),
            ("sense", "wd", "sub", toy.per_word(LINES, lambda word: [morph.gloss for morph in word])),
        ],
        {"morph": ["cut"], "gloss": ["sense"]},
        WORDS,
    ),
    "a padded transcription with tone digits": (
        [
            ("LG", None, "top", ["".join(f"{form}{len(form) % 4}".ljust(22) for form in forms) for forms in FORMS]),
            ("en", "LG", "sub", ENGLISH),
        ],
        {"text": ["LG"], "translation": ["en"]},
        0,
    ),
    "initials that spell a role": (
        [
            *(("transcript_TF", None, "top", TEXTS[:9]), ("translation_TF", "transcript_TF", "as", ENGLISH[:9])),
            ("transcript_MB", None, "top", TEXTS[9:], {"offset": 900_000}),
            ("translation_MB", "transcript_MB", "as", ENGLISH[9:]),
        ],
        {"text": ["transcript_TF", "transcript_MB"]},
        0,
    ),
    "morphs at the top": (
        [
            *SPEECH,
            ("mb", None, "top", [[m.form for word in line.words for m in word] for line in LINES], {"times": "tx"}),
            ("ge", "mb", "as", toy.per_morph(LINES, "gloss")),
        ],
        {"text": ["tx"], "morph": ["mb"], "gloss": ["ge"], "translation": ["ft"]},
        WORDS,
    ),
    "words at the top that repeat the others": (
        [*CORPA, ("Words", None, "top", FORMS, {"times": "ref@A"})],
        USUAL,
        WORDS,
    ),
    "a transcription in another script": (
        [
            CORPA[0],
            (*CORPA[1][:3], [text.translate(CYRILLIC) for text in TEXTS]),
            CORPA[2],
            ("mot@A", "ref@A", "in", FORMS),
            *CORPA[4:],
        ],
        USUAL,
        WORDS,
    ),
    "a transcription that is a time subdivision": (
        [
            *(REFERENCES, ("ft", "ref", "as", ENGLISH), ("tx", "ref", "ts", TEXTS), ("tokens", "tx", "ts", FORMS)),
            *(("units", "tx", "sub", cut_words("form")), ("sense", "units", "as", toy.hyphenated(LINES, "gloss"))),
        ],
        {"text": ["tx"], "word": ["units"], "gloss": ["sense"], "translation": ["ft"]},
        WORDS,
    ),
    "a translation with some lines not translated": (
        flex_speaker("A", LINES[:3], 0, [*TEXTS[:2], SPANISH[2]]) + flex_speaker("B", LINES[3:], 900_000),
        {"text": [], "translation": ["A_phrase-gls-es", "B_phrase-gls-es"]},
        WORDS,
    ),
    "one gloss language for all speakers": (
        flex_speaker("A", LINES[:3], 0) + flex_speaker("B", LINES[3:], 900_000, english_glosses=-20),
        {"gloss": ["A_morph-gls-es", "B_morph-gls-es"]},
        WORDS,
    ),
    "a transcription and a translation in parts": (
        [
            CORPA[0],
            ("tx@A", "ref@A", "sub", [text.split(" ", n % 2) for n, text in enumerate(TEXTS)]),
            ("ft@A", "ref@A", "sub", [[text, *[""] * (n % 2)] for n, text in enumerate(ENGLISH)]),
            *(("mot@A", "ref@A", "in", FORMS), *CORPA[4:]),
        ],
        USUAL,
        WORDS,
    ),
    "whole lines on tiers with no constraint": (
        [
            SPEECH[0],
            ("cut", "tx", "free", whole_lines("form")),
            ("sense", "cut", "free", whole_lines("gloss")),
            ("ft", "tx", "free", ENGLISH),
        ],
        {"word": [], "morph": ["cut"], "gloss": ["sense"], "translation": ["ft"]},
        WORDS,
    ),
    "an old gloss line before the translation": (
        [*CORPA[:2], ("ge-a@A", "ref@A", "as", [" ".join(line.hyphenated("gloss")) for line in LINES]), *CORPA[2:]],
        USUAL,
        WORDS,
    ),
}


def saved(folder, content, name="a.eaf"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else eaf(content))
    return folder / name


# Only their names settle these.
BY_NAME = ("a translation with some lines not translated", "one gloss language for all speakers")


@pytest.mark.parametrize(
    ("kind", "named"), [(k, named) for k in KINDS for named in (True, False) if named or k not in BY_NAME]
)
def test_elan_roles(run, tmp_path, kind, named):
    tiers, roles, glossed = KINDS[kind]
    path, names = saved(tmp_path, tiers), {}
    if not named:
        path, names = renamed(path, tmp_path / "b.eaf")
    [read] = checked(run, path)
    assert {role: [names.get(name, name) for name in read["roles"].get(role, [])] for role in roles} == roles
    assert (read["glossed"], read["words"]) == (glossed, WORDS + (kind == "a reference is no gloss"))
    if roles.get("translation") in (["ft"], ["ft@A"]):
        assert [sentence.translation() for sentence in igtassist.read(path)[0].sentences] == ENGLISH


def test_what_looks_like_glosses_or_speech_and_has_no_role_is_a_problem(run, tmp_path):
    path = saved(
        tmp_path,
        [*KINDS["an old gloss line before the translation"][0], ("again", None, "top", FORMS, {"times": "ref@A"})],
    )
    problems = checked(run, path)[0]["problems"]
    assert [problem.partition(",")[0] for problem in problems] == [
        "ge-a@A looks like glosses",
        "again looks like speech",
    ]
    assert not checked(run, path, "--tier", "ignore=ge-a@A", "--tier", "ignore=again")[0]["problems"]


def test_check_explains_each_role(run, tmp_path):
    path = saved(tmp_path, KINDS["phones are no morphs"][0])
    said = run("check", path, "--explain").stdout
    assert "wd: word (+" in said and "spells tx" in said and "seg: no role" in said
    assert "explanation" not in checked(run, path)[0]
    [word] = [its for its in checked(run, path, "--explain")[0]["explanation"] if its["name"] == "wd"]
    assert word["score"] == pytest.approx(sum(word["evidence"].values()))


@pytest.mark.parametrize(
    "option", ["morph=ft@A", "gloss=ft@A", "word=ft@A", "translation=ge@A", "text=mb@A", "category=ref@A"]
)
def test_a_tier_option_that_cannot_be_honoured_is_an_error(run, tmp_path, option):
    role, name = option.split("=")
    result = run("check", saved(tmp_path, CORPA), "--tier", option, status=1)
    assert f"{name} cannot have the role {role}" in result.stderr


@pytest.mark.parametrize(
    "kind", ["comments are not speech", "metadata tiers", "words at the top that repeat the others"]
)
def test_nothing_is_written_under_what_is_not_speech(run, tmp_path, kind):
    path = saved(tmp_path, [*toy.elan_tiers(LINES + LINES[:1], 12), *KINDS[kind][0][len(CORPA) :]])
    before = etree.parse(path).xpath("//@TIER_ID")
    assert igtassist.suggest(path, engine="lookup").filled == len(FORMS[0])
    assert etree.parse(path).xpath("//@TIER_ID") == [*before, "review@A"]


@pytest.mark.parametrize(
    "kind",
    [
        "a timed gloss under a timed word",
        "glosses that subdivide the word",
        "hyphenated siblings",
        "siblings that go part by part",
        "whole lines on tiers with no constraint",
    ],
)
def test_unusual_layouts_are_filled_and_restored(tmp_path, kind):
    teacher = saved(tmp_path, KINDS[kind][0], "teacher.eaf")
    analysis = ("sense", "mb", "cut")
    path = saved(tmp_path, [(*tier[:3], tier[3][:6]) if tier[0] in analysis else tier for tier in KINDS[kind][0]])
    before = path.read_bytes()
    assert igtassist.suggest(path, train=teacher, engine="lookup").filled > 12
    assert analyses(path) == analyses(teacher) and not eaf_faults(path)
    igtassist.reject(path)
    assert path.read_bytes() == before


def test_en_dashes_are_written_where_the_file_has_them(tmp_path):
    cut = cut_words("form", "–")
    path = saved(
        tmp_path,
        [
            ("tx", None, "top", [*TEXTS, TEXTS[0]]),
            ("wd", "tx", "sub", [*cut, cut[0]]),
            ("ge", "wd", "as", toy.hyphenated(LINES, "gloss", "–")),
        ],
    )
    igtassist.suggest(path, engine="lookup")
    assert tier_values(path, "ge")[WORDS:] == cut_words("gloss", "–")[0]


@pytest.mark.parametrize("second", [["", "", "", ""], None], ids=["blank glosses", "no morphs"])
def test_a_hyphen_of_its_own_joins_a_compound(tmp_path, second):
    parts = ["wato", "-", "kin", "-ri"]
    tiers = [("tx", None, "top", ["watokinri"] * 2), ("wd", "tx", "sub", ["watokinri"] * 2)]
    tiers += [
        ("mb", "wd", "sub", [parts, second and parts]),
        ("ge", "mb", "as", ["bush", "-", "in", "PL", *(second or ())]),
    ]
    igtassist.suggest(path := saved(tmp_path, tiers), engine="lookup")
    assert analyses(path) == [("watokinri", "wato-kin-ri", "bush-in-PL")] * 2


def test_symbols_that_the_glossed_words_use_as_letters_are_letters(tmp_path):
    known = [["+ka", "mil+", "#o"], ["sa,", "#o", "nuk"]]
    tiers = [("tx", None, "top", [*map(" ".join, known), "“+ka sa, #o nuk, mil+!”"]), ("wd", "tx", "sub", known)]
    tiers += [("mb", "wd", "sub", known[0] + known[1]), ("ge", "mb", "as", ["fish", "go", "now", "frog", "now", "eat"])]
    tiers[1][3][1], tiers[0][3][1] = [*known[1], ","], "sa, #o nuk,"
    assert igtassist.suggest(path := saved(tmp_path, tiers), engine="lookup").filled == 5
    assert tier_values(path, "wd")[7:] == ["“", "+ka", "sa,", "#o", "nuk", ",", "mil+", "!”"]


def test_another_files_glossed_words_show_the_letters(tmp_path):
    teacher = saved(tmp_path, "\\t #opa +ka nuk\n\\m #opa +ka nuk\n\\g now fish eat\n", "teacher.txt")
    path = saved(tmp_path, [("tx", None, "top", ["+ka #opa nuk"])])
    igtassist.suggest(path, train=teacher, engine="lookup")
    assert analyses(path) == [("+ka", "+ka", "fish"), ("#opa", "#opa", "now"), ("nuk", "nuk", "eat")]


def test_an_infix_in_angle_brackets_is_a_morpheme(tmp_path):
    path = saved(tmp_path, "\\t sumulatta\n\\m s<um>ulat-ta\n\\g <AV>write-PST\n\n\\t sumulatta\n", "a.txt")
    assert [(m.marked, m.gloss) for m in words(path)[0].morphemes] == [
        ("sulat", "write"),
        ("-um-", "AV"),
        ("-ta", "PST"),
    ]
    igtassist.suggest(path, engine="lookup")
    assert path.read_text("utf-8").count("\\m s<um>ulat-ta\n\\g <AV>write-PST\n") == 2


def test_a_default_content_language_does_not_make_a_transcription_english(run, tmp_path):
    teacher = saved(tmp_path, toy.flextext(LINES).replace("qaa", "xyz"), "teacher.flextext")
    path = saved(tmp_path, [(*tier, {"language": "eng"}) for tier in SPEECH])
    assert checked(run, path)[0]["language"] == ""
    assert igtassist.suggest(path, train=teacher, engine="lookup").filled == WORDS


def test_a_field_of_the_header_is_no_gloss_line(run, tmp_path):
    text = (
        toy.toolbox(LINES, 0, translation="ta").replace("\\id Story", "\\ti Story\n\\gl Legend").replace("\\tx", "\\tv")
    )
    assert checked(run, saved(tmp_path, text, "a.txt"))[0]["roles"].keys() == {"text", "word", "translation"}


def test_a_title_before_every_record_is_one_text(tmp_path):
    path = saved(tmp_path, toy.toolbox(LINES).replace("\\ref", "\\id Story\n\\ref"), "a.txt")
    assert [len(text.sentences) for text in igtassist.read(path)] == [12]


@pytest.mark.parametrize("marker", ["eng", "q7"])
def test_a_translation_needs_no_usual_marker(run, tmp_path, marker):
    assert checked(run, saved(tmp_path, toy.toolbox(LINES, translation=marker), "a.txt"))[0]["roles"][
        "translation"
    ] == [f"\\{marker}"]


def test_a_line_of_word_glosses_beside_other_spellings(run, tmp_path):
    def record(line):
        rows = {"tx": line.forms, "nf": line.forms, "lm": [word[0].form for word in line.words]}
        rows |= {"geL": [word[0].gloss for word in line.words], "psL": [word[0].category for word in line.words]}
        return "\\ref 1\n" + "".join(
            f"\\{marker} {''.join(cell.ljust(14) for cell in row)}\n" for marker, row in rows.items()
        )

    [read] = checked(run, saved(tmp_path, "\n".join(map(record, LINES)), "a.txt"))
    assert (read["roles"]["gloss"], read["glossed"]) == (["\\gel"], WORDS) and "morph" not in read["roles"]
