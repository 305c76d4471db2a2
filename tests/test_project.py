"""The docs' examples run, and the code keeps its shape."""

import ast
import re
import shlex
import shutil

import pytest

from tests.helpers import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, kind):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```", page.read_text("utf-8"))


@pytest.fixture
def in_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))


def test_the_commands_in_the_docs_run(run, in_examples, tmp_path):
    page = ROOT / "docs/commands.md"
    commands = [line.removeprefix("$ igtassist ") for block in blocks(page, "console") for line in block.splitlines()]
    assert len(commands) > 10
    for command in commands:
        run(*shlex.split(command))
    (tmp_path / "examples/igtassist.toml").write_text(blocks(page, "toml")[0])
    assert "Using the settings" in run("suggest", "turkish.eaf", "--dry-run", "--engine", "lookup").stderr


@pytest.mark.parametrize("code", blocks(ROOT / "docs/python.md", "python"), ids=["files", "texts", "models"])
def test_the_python_in_the_docs_runs(code, in_examples):
    exec(code, {})


def test_the_readmes_first_command_glosses_the_example(run, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    assert "filled 69 words" in run(*blocks(PAGES[0], "sh")[0].partition("bin/igtassist")[2].split()).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert not [link for link in links if not (page.parent / link).exists()]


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
    families = {"flex", "eaf", "sfm", "exports", "tables"}
    for path in (ROOT / "igtassist").glob("*/**/*.py"):
        part, family, *_ = path.relative_to(ROOT / "igtassist").parts
        nodes = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom))
        for names in (f"{node.module}.{alias.name}".split(".") for node in nodes for alias in node.names):
            if names[0] == "igtassist":
                assert names[1] not in barred.get(part, ()), path
                assert not (family in families and names[1] == "converters" and names[2] in families - {family}), path
