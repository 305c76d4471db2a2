"""Installing the FlexTools modules, which add guesses to a live FLEx project and remove them."""

import sys
from pathlib import Path

from igtassist.errors import IgtError
from igtassist.messages import remedies
from igtassist.plugins import installing
from igtassist.version import VERSION

NEXT_STEP = "Restart FlexTools, and add the two igtassist modules to a collection. Back up your project first."
_MODULES = {"Add_Guesses.py": "add", "Remove_Guesses.py": "remove"}
_FOLDER = "igtassist"


def module_folders() -> list[Path]:
    """FlexTools has no installer, so it is wherever it was unpacked."""
    home = Path.home()
    roots = (home, *(home / name for name in ("Documents", "Desktop", "Downloads")), Path(home.anchor))
    patterns = ("[Ff][Ll][Ee]x[Tt]ools*/Modules", "[Ff][Ll][Ee]x[Tt]ools*/FlexTools/Modules")
    return sorted({folder for root in roots for pattern in patterns for folder in root.glob(pattern)})


def install(modules: Path | None) -> Path:
    modules = modules or next(reversed(module_folders()), None)
    if modules is None:
        raise IgtError("FlexTools was not found in the usual places.", remedies.choose_plugin_folder("flex", "Modules"))
    source = Path(__file__).with_name("module.py").read_text("utf-8")
    blank = 'ACTION, PYTHON, VERSION = "", "", ""'
    contents = {
        name: source.replace(blank, f"ACTION, PYTHON, VERSION = {action!r}, {sys.executable!a}, {VERSION!r}").encode()
        for name, action in _MODULES.items()
    }
    installing.write(modules / _FOLDER, contents)
    return modules / _FOLDER


def uninstall(modules: Path | None) -> list[Path]:
    known = [*(place / _FOLDER for place in module_folders()), *installing.installed_before()]
    return installing.remove([modules / _FOLDER] if modules else known, [*_MODULES])
