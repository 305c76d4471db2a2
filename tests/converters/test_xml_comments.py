"""Comments and processing instructions, wherever they stand in an XML file, change nothing and are kept."""

import re

import pytest

import igtassist
from igtassist.converters.document import ReadOptions
from igtassist.converters.flex.project import archive
from igtassist.converters.opening import read_lexicon
from tests import flex_projects, toy
from tests.converters.test_lexicons import CORPA, ELAN, LIFT
from tests.helpers import analyses, document

REMARKS = pytest.mark.parametrize("remark", ["<!-- mended <b> -->", "<?editor mark?>"])


def commented(data, remark):
    """With the remark after every tag, and after the first letter of every value."""
    text = re.sub(r">(\w)(?=[^<>]+</)", rf">\1{remark}", data.decode())
    return re.sub(r"</?[A-Za-z][^<>]*(?<!<b)>", lambda tag: tag[0] + remark, text).encode()


@REMARKS
@pytest.mark.parametrize("suffix", ["flextext", "eaf"])
def test_a_text_is_read_filled_and_restored(run, example, suffix, remark):
    plain = example(suffix)
    path = plain.with_stem("commented")
    path.write_bytes(before := commented(plain.read_bytes(), remark))
    assert igtassist.read(path) == igtassist.read(plain)
    for each in (plain, path):
        run("suggest", each, "--engine", "lookup")
    assert analyses(path) == analyses(plain) and path.read_bytes() != before
    run("reject", path)
    assert path.read_bytes() == before


@REMARKS
@pytest.mark.parametrize("suffix", ["flextext", "eaf"])
def test_suggestions_stay_ours_when_remarks_are_added_to_them(run, example, suffix, remark):
    before = analyses(path := example(suffix))
    run("suggest", path, "--engine", "lookup")
    path.write_bytes(commented(path.read_bytes(), remark))
    run("reject", path)
    assert analyses(path) == before


@REMARKS
@pytest.mark.parametrize(("name", "content"), [("a.lift", LIFT), ("a.xml", ELAN), ("a.eafl", CORPA)])
def test_a_dictionary_has_the_same_entries(tmp_path, name, content, remark):
    (path := tmp_path / name).write_bytes(content.encode())
    plain = read_lexicon(path, ReadOptions()).entries
    path.write_bytes(commented(content.encode(), remark))
    assert read_lexicon(path, ReadOptions()).entries == plain


def guids(path):
    return set(document(path).objects.records)


def with_old_objects(data, _):
    """As after a repair that kept each object's earlier state in a comment."""
    data = re.sub(rb"(?s)<rt [^>]*[^/]>.*?</rt>", rb"<!-- \g<0> -->\r\n\g<0>", data)
    return data.replace(b"</Analyses>\r\n<Form>", b"</Analyses>\r\n<?was <Analyses/> </rt> ?><Form>")


@pytest.mark.parametrize(
    ("change", "remark"), [(commented, "<!-- mended -->"), (commented, "<?editor mark?>"), (with_old_objects, "")]
)
def test_a_flex_project_is_read_filled_and_restored(run, tmp_path, monkeypatch, change, remark):
    monkeypatch.setattr(archive, "_CHUNK", 1000)  # so that pieces end within remarks
    data = flex_projects.with_hard_cases(flex_projects.from_toy(toy.sentences(30), 8)).data()
    plain = flex_projects.saved(data, tmp_path / "plain.fwbackup")
    path = flex_projects.saved(change(data, remark), tmp_path / "p.fwbackup")
    assert igtassist.read(path) == igtassist.read(plain)
    for each in (plain, path):
        run("suggest", each)
    filled = tmp_path / "p.igtassist.fwbackup"
    assert guids(filled) == guids(tmp_path / "plain.igtassist.fwbackup") > guids(plain)
    run("reject", filled)
    assert flex_projects.data_of(filled) == change(data, remark)
