"""The docs' examples run, and the code keeps its shape."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import build_manual
import lxml.html
import pytest

import igtassist
from tests import flex_projects
from tests.helpers import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, kind):
    return re.findall(rf"(?ms)^ *```{kind}\n(.*?)^ *```", page.read_text("utf-8"))


@pytest.fixture
def in_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))


def commands(page):
    lines = (line.strip() for block in blocks(page, "console") for line in block.strip().splitlines())
    return [shlex.split(line.removeprefix("$ igtassist ")) for line in lines]


def example_as_a_backup(path):
    sentences = [sentence for text in igtassist.read("turkish.flextext") for sentence in text.sentences]
    project = flex_projects.Project("tr")
    for m in {(m.marked, m.gloss): m for s in sentences for word in s.words for m in word.morphemes}.values():
        project.entry(m.form, [m.gloss], "suffix" if m.lead else "stem")
    for sentence in sentences:
        own = (word for word in sentence.words if word.is_word)
        tokens = [(w.form, [(m.marked, m.gloss) for m in w.morphemes]) if w.analysed else w.form for w in own]
        project.sentence(tokens, sentence.translation())
    project.save(path)


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_the_commands_in_the_docs_run(run, in_examples, page, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda address: None)
    monkeypatch.setattr("socketserver.BaseServer.serve_forever", lambda *arguments: None)
    monkeypatch.setattr("sys.setswitchinterval", lambda seconds: None)
    if page.name == "flex.md":
        example_as_a_backup(Path("project.fwbackup"))
    for command in commands(page):
        run(*command)


def test_the_settings_in_the_docs_are_used(run, in_examples):
    Path("igtassist.toml").write_text(blocks(ROOT / "docs/commands.md", "toml")[0])
    assert "Using the settings" in run("suggest", "turkish.eaf", "--dry-run", "--engine", "lookup").stderr


def test_shell_blocks_hold_only_set_up_and_scripts_that_exist():
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    assert not [line for line in lines if line.strip().startswith("igtassist ")]
    scripts = [line.split()[1] for line in lines if line.startswith("python ") and " -m " not in line]
    assert all((ROOT / script).exists() for script in scripts)


@pytest.mark.parametrize(
    "code",
    blocks(ROOT / "docs/python.md", "python"),
    ids=["files", "merging", "texts", "corrections", "revising", "models"],
)
def test_the_python_in_the_docs_runs(code, in_examples):
    exec(code, {})


def test_the_readmes_first_command_glosses_the_example(run, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    assert "filled 69 words" in run(*blocks(PAGES[0], "sh")[0].partition("bin/igtassist")[2].split()).stdout


def test_the_word_that_the_engines_page_follows_has_the_analyses_that_it_shows():
    page = ROOT / "docs/engines.md"
    _, *command = shlex.split(blocks(page, "sh")[0])
    text = page.read_text("utf-8")
    features = re.findall(r"(?m)^\| `([a-z' ]+)` \| -?\d", text)
    options = [f"--feature={name}" for name in features]
    shown = subprocess.check_output([sys.executable, "-X", "utf8", *command, *options], cwd=ROOT, encoding="utf-8")
    analyses = set(re.findall(r"`([a-z*]+(?:-PL)?-DAT)`", text))
    assert len(features) == 3 and len(analyses) > 5 and analyses <= set(shown.split())
    assert shown.partition("Suggestions")[2].splitlines()[1].split()[:2] == ["deve-ler-e", "camel-PL-DAT"]


def test_each_link_of_the_manual_leads_to_a_page_and_to_its_heading(tmp_path):
    build_manual.add_manual(tmp_path)
    pages = {path: lxml.html.fromstring(path.read_bytes()) for path in tmp_path.resolve().rglob("*.html")}
    assert len(pages) == len(PAGES) + 1
    broken = []
    for path, page in pages.items():
        for link in page.xpath("//@href[not(contains(., ':'))]|//@src"):
            name, _, heading = link.partition("#")
            target = (path.parent / name).resolve() if name else path
            if not target.exists() or (heading and heading not in pages[target].xpath("//@id")):
                broken.append((path.name, link))
    assert not broken


def test_imports_point_one_way():
    doors = {"cli", "app", "plugins", "api"}
    barred = {
        "app": {"cli", "api"},
        "plugins": {"cli", "app", "api"},
        "workflows": doors,
        "project": doors | {"workflows"},
        "converters": doors | {"workflows", "project", "models"},
        "models": doors | {"workflows", "project", "converters"},
        "igt": doors | {"workflows", "project", "converters", "models", "files", "errors"},
    }
    families = {"flex", "eaf", "sfm", "exports", "printing", "tables"}
    for path in (ROOT / "igtassist").glob("*/**/*.py"):
        part, family, *_ = path.relative_to(ROOT / "igtassist").parts
        nodes = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom))
        for names in (f"{node.module}.{alias.name}".split(".") for node in nodes for alias in node.names):
            if names[0] == "igtassist":
                assert names[1] not in barred.get(part, ()), path
                assert not (family in families and names[1] == "converters" and names[2] in families - {family}), path


def test_no_class_of_the_models_shares_its_name_with_another():
    paths_by_name = defaultdict(list)
    for path in (ROOT / "igtassist").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                paths_by_name[node.name].append(path)
    of_models = (
        name for name, paths in paths_by_name.items() if any(ROOT / "igtassist/models" in p.parents for p in paths)
    )
    assert not [name for name in of_models if len(paths_by_name[name]) > 1]
