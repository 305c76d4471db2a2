"""The ELAN recognizer, started the way that ELAN starts it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree

from igtassist.plugins import elan
from tests.helpers import EXAMPLES, words

KEPT = ("SYSTEMROOT", "IGTASSIST_CACHE", "WINE")  # ELAN passes on neither the PATH nor the locale


@pytest.fixture
def start(run, tmp_path, monkeypatch):
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path / ".cache"))
    extensions = tmp_path / "ELAN 7" / "extensions"
    run("plugin", "install", "elan", "--dir", extensions)

    def started(text, **parameters):
        folder = extensions / "igtassist"
        recognizer = etree.parse(folder / "igtassist.cmdi").find(".//{*}recognizer")
        command = recognizer.get({"win32": "runWin", "darwin": "runMac"}.get(sys.platform, "runLinux")).split()
        for name, value in (("text", text), ("translation", "The children & the dogs came.")):
            parameters[name] = tmp_path / f"{name} & co.xml"
            parameters[name].write_text(
                f'<TIER columns="x"><span start="1.200" end="3400"><v>{value}</v></span></TIER>', "utf-8"
            )
        parameters["result"] = tmp_path / "result.xml"
        lines = "".join(f'<param name="{name}">{value}</param>\n' for name, value in parameters.items())
        bare = {name: value for name, value in os.environ.items() if name.startswith(KEPT)}
        result = subprocess.run(
            command,
            input=f"<PARAM>\n{lines}</PARAM>".encode(),
            cwd=folder,
            env=bare,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return result.stdout.decode().splitlines()

    return started


def test_it_reports_progress_and_returns_tiers_and_a_tiered_copy(start, model, example, tmp_path):
    lines = start("Çocuklar & köpekler geldi.", model=model / "model.json", eaf=example("eaf"))
    shares = [float(line.split()[1]) for line in lines if line.startswith("PROGRESS: ")]
    assert lines[-1] == "RESULT: DONE." and len(shares) > 1 and shares == sorted(shares)
    assert shares[-1] < 1  # which ELAN would take for the end, and so end the run twice
    tier = etree.parse(tmp_path / "result.xml").getroot()
    assert tier.get("columns").split()[:2] == ["suggested-morphemes", "suggested-glosses"]
    assert dict(tier[0].attrib) == {"start": "1.200", "end": "3.400"}
    assert [value.text for value in tier[0]][:2] == ["çocuk-lar & köpek-ler gel-di .", "child-PL & dog-PL come-PST ."]
    assert any(word.suggested for word in words(tmp_path / "turkish.glossed.eaf"))
    assert (tmp_path / "turkish.eaf").read_bytes() == (EXAMPLES / "turkish.eaf").read_bytes()


def test_it_learns_from_a_glossed_file(start, tmp_path):
    (tmp_path / "corpus.txt").write_text("\\t evler\n\\m ev-ler\n\\g house-PL\n")
    assert start("evler", model=tmp_path / "corpus.txt")[-1] == "RESULT: DONE."
    assert etree.parse(tmp_path / "result.xml").xpath("//v/text()")[1] == "house-PL"


def test_it_uses_the_corpus_s_settings_and_dictionary_and_remembers_what_to_learn_from(start, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    (corpus / "a.txt").write_bytes("\\t köyler evler\n\\m köy-ler ev-ler\n\\g village-PL house-PL\n".encode("cp1254"))
    (corpus / "igtassist.toml").write_text("encoding = 'cp1254'")
    (corpus / "words.txt").write_text("\\lx deve\n\\ge camel\n\n\\lx köy\n\\ge village\n", "utf-8")
    assert "Choose a glossed file" in start("evler")[-2]
    for chosen in ({"model": corpus / "a.txt"}, {}):
        assert start("köyler evler develer", **chosen)[-1] == "RESULT: DONE."
        assert etree.parse(tmp_path / "result.xml").xpath("//v/text()")[1] == "village-PL house-PL camel-PL"


def test_a_failure_gives_a_message(start, tmp_path):
    assert start("evler", model=tmp_path / "gone.eaf")[-2:] == [
        f"ERROR: {tmp_path / 'gone.eaf'}: there is no such file or folder. Check the name.",
        "RESULT: FAILED.",
    ]


@pytest.mark.parametrize(
    ("platform", "place"),
    [
        ("linux", "ELAN_{}/lib/app"),
        ("darwin", "Applications/ELAN_{}.app/Contents/app"),
        ("win32", "AppData/Local/Programs/ELAN_{}/app"),
    ],
)
def test_the_newest_elan_is_found_and_uninstall_takes_only_our_files(tmp_path, monkeypatch, platform, place):
    old, new = (tmp_path / place.format(version) / "extensions" for version in ("99.9", "99.10"))
    for folder in (old, new):
        folder.mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "home", lambda: tmp_path)
        patch.setattr(sys, "platform", platform)
        assert [folder for folder in elan.extension_folders() if tmp_path in folder.parents] == [old, new]
    (elan.install(new) / "mine.txt").write_text("keep")
    assert elan.uninstall(new) == [new / "igtassist"]
    assert [path.name for path in (new / "igtassist").iterdir()] == ["mine.txt"]
