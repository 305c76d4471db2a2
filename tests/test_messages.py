"""Only remedies name options and commands, and the app has its own words and buttons for them."""

import ast
import pickle
import re

import pytest

from igtassist.errors import FileError, NothingToLearnError
from igtassist.messages import remedies
from igtassist.messages.problems import ProblemKind
from tests.helpers import ROOT

PACKAGE = ROOT / "igtassist"
FOR_THE_TERMINAL = re.compile(r"(?<![\w<!-])--[a-z]{2}|\s-o\b|`[\w -]+`")
REMEDIES = [
    *(value for value in vars(remedies).values() if isinstance(value, remedies.Remedy)),
    remedies.give_role("gloss", "ge", "If so"),
    remedies.find_or_remove("train"),
    remedies.give_role_or_ignore("ge"),
    remedies.install("neural", 'python -m pip install "torch>=2.4,<3"'),
    remedies.install_with_pip("neural"),
    remedies.settle_roles([[("gloss", "ge"), ("gloss", "gn")]]),
    remedies.mend_or_copy("Make it writable."),
    remedies.choose_plugin_folder("elan", "extensions"),
]


def strings(path):
    """Without the docstrings."""
    tree = ast.parse(path.read_bytes())
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and id(node) not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def test_no_message_names_an_option_or_a_command_outside_its_remedy():
    paths = [path for path in PACKAGE.rglob("*.py") if "cli" not in path.parts and path.name != "remedies.py"]
    assert any(map(FOR_THE_TERMINAL.search, strings(PACKAGE / "messages/remedies.py")))
    assert not [(path.name, text) for path in paths for text in strings(path) if FOR_THE_TERMINAL.search(text)]


def test_the_apps_remedies_name_no_option_and_the_page_knows_their_buttons():
    script = (PACKAGE / "app/static/actions.js").read_text("utf-8").partition("export const ACTIONS")[2]
    known = set(re.findall(r'(?m)^  "?([a-z-]+)"?[:,]', script))
    buttons = [button for remedy in REMEDIES for button in remedy.buttons]
    assert buttons and {button.does for button in buttons} <= known
    words = [*(remedy.app for remedy in REMEDIES), *(button.label for button in buttons)]
    assert not list(filter(FOR_THE_TERMINAL.search, words))


def test_a_problem_is_worded_for_each_door_and_its_facts_stay_whole(tmp_path):
    path = tmp_path / "story --old `x`.eaf"
    problem = FileError(path, "its tier --a -o is odd.", remedies.NAME_TEXT_TIER).problem
    assert str(problem) == f"{path}: its tier --a -o is odd. If it has one, name its tier with --tier text=NAME."
    assert problem.for_app == f"{path}: its tier --a -o is odd. If it has one, give its tier that role."


@pytest.mark.parametrize("remedy", ["Mend it.", remedies.TRY_AGAIN])
def test_an_error_comes_back_whole_from_another_process(tmp_path, remedy):
    error = FileError(tmp_path, "it is odd.", remedy, ProblemKind.CHANGED, "line 3")
    assert pickle.loads(pickle.dumps(error)).problem == error.problem


def test_nothing_to_learn_from_offers_each_way_on():
    assert [button.does for button in NothingToLearnError().message.buttons] == [
        "by-hand",
        "add-texts",
        "add-dictionary",
    ]
