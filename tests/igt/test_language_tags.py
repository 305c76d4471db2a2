"""Which tags name one language."""

import pytest

from igtassist.igt import language_tags


@pytest.mark.parametrize(
    "tags",
    [
        "uk ukr UKR uk-Cyrl-UA",
        "cs ces cze",
        "my mya bur mya_MM",
        "tl tgl",
        "qu que",
        "zh zho chi cmn cmn-Hans",
        "sw swa swh",
        "tpi tpi-PG",
        "qaa-x-toy qaa-Latn-x-toy-etic",
    ],
)
def test_every_code_of_a_language_is_that_language(tags):
    shortest, *others = tags.split()
    assert {language_tags.primary(tag) for tag in others} == {shortest}


@pytest.mark.parametrize(
    ("one", "other"),
    [("yue", "zh"), ("quz", "quy"), ("hbs", "sr"), ("qaa-x-toy", "qaa-x-tok"), ("ukr", "ru"), ("123", "é€x")],
)
def test_other_languages_stay_apart(one, other):
    assert not language_tags.agree(one, other)


def test_a_gloss_language_is_found_by_either_of_its_codes(run, example):
    path = example("flextext")
    path.write_bytes(path.read_bytes().replace(b'lang="en"', b'lang="cze"'))
    assert "filled" in run("suggest", path, "--gloss-lang", "cs", "--engine", "lookup").stdout
    assert b'lang="cs"' not in path.read_bytes()
