"""Settings belong to the file or folder that they were made for."""

import shutil
import tomllib
import unicodedata

import pytest

import igtassist
from igtassist.project.project import Project
from igtassist.project.settings_change import on_trial, store
from igtassist.workflows.check import check_files
from tests.helpers import EXAMPLES, ROOT


@pytest.fixture
def home(tmp_path):
    """Two texts, a dictionary, and a folder with a third text."""
    (tmp_path / "below").mkdir()
    for name in ("one.txt", "two.txt", "below/three.txt"):
        (tmp_path / name).write_text("\\tx evler\n\\mb ev -ler\n\\ge house -PL\n\\ft houses\n\\nt a note\n", "utf-8")
    (tmp_path / "words.lift").touch()
    return tmp_path


def written(folder):
    return tomllib.loads((folder / "igtassist.toml").read_text("utf-8"))


def having_a_dictionary(home):
    names = ("one.txt", "two.txt", ".", "below", "below/three.txt")
    return [name for name in names if Project.open(home / name).lexicon]


@pytest.mark.parametrize(
    ("owner", "served"),
    [("one.txt", ["one.txt"]), (".", ["one.txt", "two.txt", "."]), ("below", ["below", "below/three.txt"])],
)
def test_a_dictionary_serves_only_the_project_that_it_was_added_to(home, owner, served):
    store(home / owner, {"lexicon": [str(home / "words.lift")]})
    assert having_a_dictionary(home) == served


def test_one_files_settings_do_not_govern_those_that_are_named_with_it(home):
    store(home / "one.txt", {"lexicon": [str(home / "words.lift")], "language": "tr"})
    store(home / "two.txt", {"language": "tr"})
    project = Project.open([home / "one.txt", home / "two.txt"])
    assert (project.lexicon, project.language) == ([], "tr")


def translations(*paths, **options):
    return [text.sentences[0].translation() for text in igtassist.read(paths, **options)]


def test_a_files_roles_hold_in_whichever_project_it_is_read(home):
    store(home / "one.txt", {"tier": [("translation", "nt"), ("note", "ft")]})
    assert translations(home) == ["a note", "houses", "houses"]
    assert translations(home / "two.txt", home / "one.txt") == ["houses", "a note"]
    assert translations(home / "one.txt", tiers={"translation": "ft"}) == ["houses"]


def test_a_folders_roles_hold_for_its_own_project_and_not_for_one_below(home):
    store(home, {"tier": [("translation", "nt"), ("note", "ft")], "lines": ["word-gloss"]})
    assert translations(home) == ["a note"] * 3 and translations(home / "one.txt") == ["a note"]
    assert translations(home / "below") == translations(home / "below/three.txt") == ["houses"]
    assert not Project.open(home / "below").reading_of(home / "below/three.txt").kept_lines


def test_a_files_roles_say_nothing_of_what_it_learns_from(run, home):
    (dictionary := home / "below/words.txt").write_bytes("\\lx ev\n\\ge дом\n\n\\lx el\n\\ge рука\n".encode("cp1251"))
    store(dictionary, {"encoding": "cp1251"})
    chosen = {"tier": [("ignore", "ge")], "encoding": "cp1252"}
    store(home / "one.txt", chosen | {"train": [str(home / "two.txt")], "lexicon": [str(dictionary)]})
    report = check_files(Project.open(home / "one.txt"))
    assert (report.files[0].glossed, report.learned_from) == (0, {home / "two.txt": 1})
    assert report.dictionaries[0].sample["gloss"] == "дом"


def test_files_that_differ_in_their_own_settings_still_have_their_folders(home):
    store(home, {"language": "tr"})
    store(home / "one.txt", {"language": "az"})
    assert Project.open([home / "one.txt", home / "two.txt"]).language == "tr"


@pytest.mark.parametrize("nearer", ["# nothing from above\n", "language = 'az'\n"])
def test_a_choice_never_lets_in_the_settings_that_a_nearer_file_has_kept_out(home, nearer):
    (home / "igtassist.toml").write_text("lexicon = 'words.lift'\n")
    (home / "below/igtassist.toml").write_text(nearer)
    for language in ("", "tr", ""):
        store(home / "below", {"language": language})
        project = Project.open(home / "below")
        assert (project.language, project.lexicon) == (language, [])


def test_tables_that_were_written_on_one_line_take_more(home):
    (home / "igtassist.toml").write_text("for = {'one.txt' = {language = 'tr'}}\n")
    store(home / "two.txt", {"language": "az"})
    assert written(home) == {"for": {"one.txt": {"language": "tr"}, "two.txt": {"language": "az"}}}


def test_settings_written_by_hand_govern_all_below_and_are_never_changed_for_a_part(home):
    (home / "igtassist.toml").write_text(by_hand := "# mine\nlexicon = 'words.lift'\nseed = 3\n")
    assert len(having_a_dictionary(home)) == 5
    store(home / "below", {"language": "tr", "lexicon": []})
    project = Project.open(home / "below")
    assert (project.engine.seed, project.language, project.lexicon) == (3, "tr", [])
    assert (home / "igtassist.toml").read_text() == by_hand
    store(home, {"lexicon": [str(home / "more.lift"), str(home / "words.lift")]})
    assert Project.open(home).lexicon[0].name == "more.lift"
    store(home / "below", {"lexicon": [str(home / "words.lift")]})
    assert "lexicon" not in written(home / "below")["for"]["."]  # since that is what it has from above
    store(home, {"lexicon": [str(home / "words.lift")]})
    store(home, {"lexicon": []})
    assert (home / "igtassist.toml").read_text().strip() == "# mine\nseed = 3"


def test_a_nearer_file_written_by_hand_takes_the_place_of_one_above(home):
    (home / "igtassist.toml").write_text("lexicon = 'words.lift'\n")
    (home / "below/igtassist.toml").write_text("seed = 3\n")
    assert having_a_dictionary(home) == ["one.txt", "two.txt", "."]


def test_the_file_goes_with_its_last_setting_and_is_no_input(run, home):
    (home / "words.lift").unlink()
    store(home / "one.txt", {"language": "tr"})
    assert written(home) == {"for": {"one.txt": {"language": "tr"}}}
    assert "Skipped" not in run("check", home).stderr
    store(home / "one.txt", {"language": ""})
    assert not (home / "igtassist.toml").exists()


def test_a_project_can_be_moved_and_its_file_names_be_decomposed(home, tmp_path_factory):
    (home / "one.txt").rename(home / "göl.txt")
    store(home / "göl.txt", {"lexicon": [str(home / "words.lift")]})
    moved = shutil.move(home, tmp_path_factory.mktemp("elsewhere") / "moved")
    path = (moved / "göl.txt").rename(moved / unicodedata.normalize("NFD", "göl.txt"))
    assert Project.open(path).lexicon == [moved / "words.lift"]


@pytest.mark.parametrize("before", [None, "seed = 3\r\n"])
def test_a_trial_that_is_broken_off_leaves_no_trace(home, before):
    path = home / "igtassist.toml"
    if before:
        path.write_bytes(before.encode())
    with pytest.raises(KeyboardInterrupt), on_trial([home]):
        store(home, {"language": "tr"})
        raise KeyboardInterrupt
    assert (path.read_bytes().decode() if path.exists() else None) == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("for = 'one.txt'", "a table for each file"),
        ("[for.'one.txt']\nlexikon = 'a'", "no setting called 'lexikon'"),
        ("lines = ['glosses']", "'glosses' is not one of"),
    ],
)
def test_a_slip_in_the_settings_is_named(run, home, content, cause):
    (home / "igtassist.toml").write_text(content)
    assert cause in run("check", home / "one.txt", status=1).stderr


def test_stored_settings_for_single_files_are_still_read(tmp_path):
    shutil.copy(ROOT / "tests/released/3/settings.toml", tmp_path / "igtassist.toml")
    project = Project.open(shutil.copy(EXAMPLES / "turkish.eaf", tmp_path))
    assert (project.lexicon, list(project.reading_of(project.paths[0]).kept_lines)) == (
        [tmp_path / "words.csv"],
        ["morph", "gloss", "category"],
    )
    assert (project.reading.tiers, project.reading.gloss_language) == ((("ignore", "comments"),), "en")
