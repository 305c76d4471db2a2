"""Without an extra, every door says once what to install, and before it reads a corpus."""

import configparser
import io
import json
import shlex
import shutil
import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

import pytest

import igtassist
from igtassist.app import actions
from igtassist.app.workspace import Workspace
from igtassist.models import extras
from igtassist.models.settings import ENGINES, Settings
from igtassist.plugins import recognizer
from igtassist.plugins.flex import planner
from igtassist.project import corpus, recent
from tests import flex_projects, toy
from tests.helpers import ROOT

TORCH = 'pip install "torch>=2.4,<3"`'
BOTH = 'pip install "torch>=2.4,<3" "transformers>=4.45"`'
ASKS_FOR_TORCH = "engine = 'hard-attention'"


@pytest.fixture
def computer(monkeypatch, tmp_path):
    """A Linux computer with pip and neither extra. A test may change any of that."""
    state = SimpleNamespace(system="Linux", machine="x86_64", installed={"pip"})

    def find_spec(name):
        return ModuleSpec(name, None, origin=name) if name in state.installed else None

    monkeypatch.setattr(extras, "find_spec", find_spec)
    monkeypatch.setattr(extras, "platform", SimpleNamespace(system=lambda: state.system, machine=lambda: state.machine))
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path / ".cache"))
    return state


@pytest.fixture
def nothing_is_read(monkeypatch):
    monkeypatch.setattr(corpus, "load", lambda *arguments: pytest.fail("the corpus was read first"))


@pytest.fixture
def neural_model(model, tmp_path):
    """A saved model that says it is of hard attention. Without torch, nothing gets as far as its weights."""
    folder = shutil.copytree(model, tmp_path / "model")
    content = json.loads((folder / "model.json").read_bytes())
    content["settings"]["engine"] = "hard-attention"
    (folder / "model.json").write_text(json.dumps(content))
    return folder


def advice(**settings):
    with pytest.raises(extras.MissingExtraError) as raised:
        extras.require_for(Settings(**settings))
    return raised.value.message


def test_the_advice_names_what_setup_cfg_does():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    declared = {extra: text.split() for extra, text in setup["options.extras_require"].items()}
    for extra, packages in extras.PACKAGES.items():
        assert declared[extra] == [extras.REQUIREMENTS[package] for package in packages]
        assert set(declared[extra]) <= set(declared["test"])
    assert "torch" not in setup["options"]["install_requires"]


@pytest.mark.parametrize("engine", [name for name, home in ENGINES.items() if ".papers." in home])
def test_each_of_the_papers_engines_asks_for_an_extra(computer, engine):
    assert advice(engine=engine).detail.startswith(f"The engine {engine} needs torch")


@pytest.mark.parametrize("command", ["suggest", "evaluate", "review", "train"])
@pytest.mark.parametrize(
    ("options", "needed"),
    [
        (["--engine", "translation-attention"], TORCH),
        (["--device", "cuda"], TORCH),
        (["--engine", "baseline"], BOTH),
        (["--engine", "translation-attention", "--translation-encoder", "bert", "--device", "cuda"], BOTH),
    ],
)
def test_a_command_says_it_once_and_at_once(computer, nothing_is_read, run, example, command, options, needed):
    folder = example("eaf").parent
    example("flextext")
    output = ["-o", folder / "model"] if command == "train" else []
    [line] = run(command, folder, *options, *output, status=1).output.splitlines()
    assert f"`{shlex.quote(sys.executable)} -m {needed}" in line


def test_a_saved_model_is_not_called_damaged(computer, nothing_is_read, run, example, model, neural_model):
    [line] = run("suggest", example("eaf"), "--model", neural_model, status=1).output.splitlines()
    assert TORCH in line and "no --model" in line and "damaged" not in line
    with pytest.raises(igtassist.IgtError, match="hard-attention needs torch"):
        igtassist.load(neural_model)
    with pytest.raises(igtassist.IgtError, match="graphics card needs torch"):
        igtassist.load(model, device="cuda")


@pytest.mark.parametrize("function", [igtassist.train, igtassist.suggest])
def test_the_python_api_raises_it(computer, nothing_is_read, example, function):
    with pytest.raises(igtassist.IgtError, match="hard-attention needs torch"):
        function(example("eaf"), engine="hard-attention")


def test_what_uses_no_such_engine_does_not_mind_the_setting(computer, run, example, model, tmp_path):
    path = example("eaf")
    (tmp_path / "igtassist.toml").write_text(ASKS_FOR_TORCH)
    run("check", path)
    run("evaluate", "--gold", path, "--pred", path)
    run("suggest", path, "--dry-run", "--engine", "lookup", "--device", "cuda")
    run("suggest", path, "--model", model)
    run("reject", path)


def test_the_app_opens_the_project_and_says_it_when_asked_for_suggestions(computer, example, tmp_path):
    (tmp_path / "igtassist.toml").write_text(ASKS_FOR_TORCH)
    workspace = Workspace()

    def error_of(work):
        workspace.start("Working", work)
        workspace.job.wait()
        return workspace.result.error

    assert not error_of(lambda progress: workspace.open([example("eaf")], progress))
    for work in (workspace.review, lambda progress: workspace.perform(actions.fill, progress)):
        text = error_of(work).for_app
        assert TORCH in text and "igtassist.toml" in text


@pytest.mark.parametrize("is_remembered", [False, True])
def test_the_recognizer_says_it(computer, neural_model, tmp_path, monkeypatch, capsys, is_remembered):
    (tmp_path / "text.xml").write_text('<TIER><span start="0" end="2"><v>evler</v></span></TIER>')
    parameters = {"text": tmp_path / "text.xml", "result": tmp_path / "result.xml"}
    if is_remembered:
        recent.remember("recognizer", [neural_model])
        (tmp_path / "empty").mkdir()
        parameters["eaf"] = tmp_path / "empty/story.eaf"  # its folder is tried last, and fails for another reason
    else:
        parameters["model"] = neural_model / "model.json"
    given = "".join(f'<param name="{name}">{value}</param>' for name, value in parameters.items())
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(given.encode())))
    assert recognizer.main() == 1
    error, result = capsys.readouterr().out.splitlines()[-2:]
    assert error.startswith("ERROR: The engine hard-attention needs torch") and TORCH in error
    assert result == "RESULT: FAILED."


def test_flextools_is_told_it_but_can_still_remove_guesses(computer, tmp_path, monkeypatch, capsys):
    path = flex_projects.from_toy(toy.sentences(4), 2).save(tmp_path / "story.fwdata")
    (tmp_path / "igtassist.toml").write_text(ASKS_FOR_TORCH)

    def answer(action):
        monkeypatch.setattr(sys, "argv", ["planner", action, str(path), igtassist.__version__])
        planner.main()
        return json.loads(capsys.readouterr().out)

    assert TORCH in answer("add")["error"]
    assert answer("remove") == {"analyses": [], "wordforms": []}


def test_auto_uses_the_cpu_in_silence(computer, run, example, monkeypatch):
    monkeypatch.setattr("igtassist.models.ranking.engine._WORTH_A_GPU", 0)
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "igtassist.models.runtime", raising=False)
    monkeypatch.delattr("igtassist.models.runtime", raising=False)
    output = run("suggest", example("eaf"), "--device", "auto").output
    assert "filled 69 words" in output and "torch" not in output


def test_only_what_is_lacking_is_named(computer):
    computer.installed.add("torch")
    extras.require_for(Settings(engine="hard-attention", device="cuda"))
    assert 'pip install "transformers>=4.45"`' in str(advice(engine="baseline"))


def test_a_bare_folder_is_no_package(tmp_path, monkeypatch):
    (tmp_path / "left_behind").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(extras.PACKAGES, "neural", ("left_behind", "numpy"))
    assert extras.missing("neural") == ["left_behind"]


def test_a_download_is_not_told_to_run_a_pip_that_it_lacks(computer, tmp_path, monkeypatch):
    computer.installed.clear()
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    assert "`uv pip install -p " in str(advice(device="cuda"))
    (tmp_path / "python._pth").touch()
    message = advice(device="cuda")
    for text in (str(message), message.for_app):
        assert "docs/download.html" in text and "`" not in text


def test_an_intel_mac_is_told_that_there_is_no_torch_for_it(computer):
    computer.system = "Darwin"
    assert "pip" not in str(advice(engine="hard-attention"))
    computer.machine = "arm64"
    assert TORCH in str(advice(engine="hard-attention"))


@pytest.mark.parametrize(
    ("executable", "typed"),
    [
        (r"C:\work\.venv\Scripts\python.exe", r"C:\work\.venv\Scripts\python.exe"),
        (r"C:\Users\Jo Ann\.venv\Scripts\pythonw.exe", r'"C:\Users\Jo Ann\.venv\Scripts\python.exe"'),
    ],
)
def test_windows_gets_its_own_quotes_and_is_warned_that_cuda_needs_another_build(
    computer, monkeypatch, executable, typed
):
    computer.system = "Windows"
    monkeypatch.setattr(sys, "executable", executable)
    assert f"`{typed} -m {TORCH}" in str(advice(engine="hard-attention"))
    assert "CUDA build" not in str(advice(engine="hard-attention"))
    assert "CUDA build" in str(advice(engine="hard-attention", device="cuda"))
