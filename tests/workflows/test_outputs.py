"""`convert` gives each output a name of its own, and `--update` looks at what is really there."""

import json
import unicodedata

import pytest

import igtassist
from igtassist import Sentence, Text, Word

STORY = "\\t zuvakri dor\n\\m zuvak-ri dor\n\\g camel-PL walk\n"


def stories(path, *titles):
    """A file with a text for each title. Each has a word that is nowhere else."""
    words = [f"{path.parent.name}{path.stem}{number}".replace(".", "") for number in range(len(titles))]
    texts = [Text(title, [Sentence(word, [Word(word)])]) for title, word in zip(titles, words, strict=True)]
    igtassist.write(texts, path)
    return words


def converted(run, *arguments, status=0):
    return json.loads(run("convert", *arguments, "--json", status=status).stdout)


def counts(run, *arguments, status=0):
    report = converted(run, *arguments, "--update", status=status)
    return [len(report[key]) for key in ("converted", "unchanged", "failed")]


@pytest.mark.parametrize(("to", "jobs"), [("json", 1), ("json", 2), ("cldf", 1)])
def test_no_output_is_another_or_lies_within_it_on_any_disk(run, tmp_path, to, jobs):
    source = tmp_path / "in"
    words = stories(source / "tales.flextext", "Fox", "fox", "Fox-2", "Café", "Cafe\u0301", "Straße", "STRASSE")
    words += stories(source / "TALES/Fox.flextext", "")
    words += stories(source / "song.flextext", "")
    words += stories(source / "song.json/x.flextext", "")
    words += stories(source / "poem.flextext", "")
    words += stories(source / "poem.json.flextext", "A", "B")
    report = converted(run, source, "--to", to, "-o", tmp_path / "out", "--split", "--overwrite", "--jobs", jobs)
    outputs = [file["output"] for file in report["converted"]]
    names = {unicodedata.normalize("NFC", output).casefold().replace("\\", "/") for output in outputs}
    assert len(names) == len(words)
    assert not any(one.startswith(other + "/") for one in names for other in names)
    inner = "/Generic-metadata.json" if to == "cldf" else ""
    assert sorted(igtassist.read(output + inner)[0].sentences[0].text for output in outputs) == sorted(words)


@pytest.mark.parametrize("letter", ["\U00011107", "한", "ệ"])
def test_long_titles_are_cut_by_bytes_and_stay_apart(run, tmp_path, letter):
    stories(tmp_path / "a.flextext", letter * 90 + "1", letter * 90 + "2")
    run("convert", tmp_path / "a.flextext", "--to", "flex-import", "-o", tmp_path / "out", "--split")
    names = [path.name for path in (tmp_path / "out").iterdir()]
    assert len(names) == 2 and all(name.endswith(".import.flextext") for name in names)
    assert all(len(unicodedata.normalize("NFD", name + ".12.bak").encode()) <= 255 for name in names)


def test_a_long_name_leaves_room_for_a_longer_suffix(run, tmp_path):
    (tmp_path / "in").mkdir()
    try:
        for end in "ab":
            (tmp_path / "in" / f"{'x' * 249}{end}.txt").write_text(STORY, "utf-8")
    except OSError:
        pytest.skip("this system does not allow such long paths")
    assert counts(run, tmp_path / "in", "--to", "flextext", "-o", tmp_path / "out") == [2, 0, 0]
    assert len(list((tmp_path / "out").iterdir())) == 2


def test_update_follows_a_source_that_has_got_its_old_bytes_back(run, tmp_path):
    arguments = (tmp_path / "a.txt", "--to", "eaf", "-o", tmp_path / "a.eaf")
    for gloss in ("camel", "llama", "camel"):
        (tmp_path / "a.txt").write_text(STORY.replace("camel", gloss), "utf-8")
        assert counts(run, *arguments) == [1, 0, 0]
        assert gloss in (tmp_path / "a.eaf").read_text("utf-8")
    assert counts(run, *arguments) == [0, 1, 0]


def test_update_follows_options_that_have_changed_back(run, tmp_path):
    (tmp_path / "a.txt").write_text(STORY, "utf-8")
    for language in ("tok", "tpi", "tok"):
        run(
            "convert", tmp_path / "a.txt", "--to", "json", "-o", tmp_path / "a.json", "--update", "--language", language
        )
        assert igtassist.read(tmp_path / "a.json")[0].language == language


@pytest.mark.parametrize(("to", "output", "part"), [("csv", "a.csv", "a.csv"), ("cldf", "a", "a/examples.csv")])
def test_update_names_an_edited_output_and_makes_a_lost_one_again(run, tmp_path, to, output, part):
    (tmp_path / "a.txt").write_text(STORY, "utf-8")
    arguments = (tmp_path / "a.txt", "--to", to, "-o", tmp_path / output)
    run("convert", *arguments)
    ours = (path := tmp_path / part).read_bytes()
    path.write_bytes(theirs := ours.replace(b"camel", b"llama"))
    assert "--overwrite" in run("convert", *arguments, "--update", status=1).stderr
    assert path.read_bytes() == theirs
    assert counts(run, *arguments, "--overwrite") == [1, 0, 0] and path.read_bytes() == ours
    path.unlink()
    assert counts(run, *arguments) == [1, 0, 0] and path.read_bytes() == ours


@pytest.mark.parametrize("named", ["Generic-metadata.json", "examples.csv"])
@pytest.mark.parametrize("changed", ["Generic-metadata.json", "examples.csv", "languages.csv"])
def test_update_looks_at_every_file_of_a_dataset(run, tmp_path, named, changed):
    (tmp_path / "a.txt").write_text(STORY, "utf-8")
    run("convert", tmp_path / "a.txt", "--to", "cldf", "-o", tmp_path / "set")
    arguments = (tmp_path / "set" / named, "--to", "json", "-o", tmp_path / "a.json")
    assert [counts(run, *arguments) for _ in range(2)] == [[1, 0, 0], [0, 1, 0]]
    with (tmp_path / "set" / changed).open("ab") as file:
        file.write(b"\n")
    assert counts(run, *arguments) == [1, 0, 0]


def test_a_dataset_s_table_is_an_input_that_is_never_replaced(run, tmp_path):
    (tmp_path / "a.txt").write_text(STORY, "utf-8")
    run("convert", tmp_path / "a.txt", "--to", "cldf", "-o", tmp_path / "set")
    metadata, table = tmp_path / "set/Generic-metadata.json", tmp_path / "set/examples.csv"
    assert "replace the input" in run("convert", metadata, "--to", "csv", "-o", table, "--overwrite", status=1).stderr
