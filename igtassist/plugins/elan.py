"""Installing the recognizer into ELAN's extensions folder."""

import os
import re
import shlex
import sys
from pathlib import Path

from igtassist.converters.xml_text import Node
from igtassist.errors import IgtError
from igtassist.messages import remedies
from igtassist.plugins import installing

NAME = "igtassist"
_OURS = ("igtassist.cmdi", "help.html", "run.sh", "run.bat")
_HELP = """<html><body>
<h2>igtassist</h2>
<p>Suggests morphemes and glosses for a tier. Choose the tier to gloss, and its translation if there is one.</p>
<p>The first time, also choose what to learn from: a glossed file, or the file <tt>model.json</tt> of a saved model.
It is remembered. Dictionaries and an <tt>igtassist.toml</tt> beside that file are used.</p>
<p>Press Start, and answer Yes at the end. That makes the tiers, so do not press Create Tier(s) as well.
If it fails, Report... says why.</p>
<p>ELAN lets a recognizer make only independent tiers, with one annotation for each sentence. To get word, morph
and gloss tiers as well, save your file, choose it as the saved file, and open the glossed copy afterwards.</p>
</body></html>
"""
NEXT_STEP = "Restart ELAN, open a file that has a recording, and choose igtassist on the Recognizers tab."


def extension_folders() -> list[Path]:
    """The extensions folder of each ELAN in the usual places, the newest last."""
    home = Path.home()
    if sys.platform == "win32":
        names = ("ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA")
        roots = [*(Path(os.environ[name]) for name in names if name in os.environ), home / "AppData/Local/Programs"]
    elif sys.platform == "darwin":
        roots = [Path("/Applications"), home / "Applications"]
    else:
        roots = [Path("/opt"), Path("/usr/local"), Path("/usr/share"), home, home / ".local/share", home / "Downloads"]
    inside = ("app/extensions", "lib/app/extensions", "Contents/app/extensions", "extensions")
    found = (folder for root in roots for where in inside for folder in root.glob(f"[Ee][Ll][Aa][Nn]*/{where}"))
    return sorted(set(found), key=lambda folder: [int(number) for number in re.findall(r"\d+", str(folder))])


def _description() -> bytes:
    def parameter(tag: str, name: str, kind: str, info: str, *, optional: bool = False) -> Node:
        return Node(tag, {"type": kind, "level": "basic", "optional": str(optional).lower(), "info": info}, name)

    # ELAN splits a command at spaces and runs it in this folder, so the launchers hold the real paths.
    commands = {"runLinux": "/bin/sh run.sh", "runMac": "/bin/sh run.sh", "runWin": "cmd.exe /c run.bat"}
    parts = [
        Node(
            "recognizer",
            {"recognizerType": "local", "info": "igtassist: suggest morphemes and glosses", **commands},
            NAME,
        ),
        Node("documentation", {}, "help.html"),
        parameter("input", "text", "tier", "The tier to gloss"),
        parameter("input", "translation", "tier", "Its translation", optional=True),
        parameter("input", "model", "auxiliary", "A glossed file or a model.json; it is remembered", optional=True),
        parameter(
            "input",
            "eaf",
            "auxiliary",
            "This file as saved, for a copy with word, morph and gloss tiers",
            optional=True,
        ),
        Node(
            "textparam",
            {
                "level": "basic",
                "convoc": "file folder",
                "default": "file",
                "info": "Learn from that file, or its whole folder",
            },
            "scope",
        ),
        parameter("output", "result", "tier", "The suggested tiers"),
    ]
    resources = Node(
        "Resources", {}, [Node(tag) for tag in ("ResourceProxyList", "JournalFileProxyList", "ResourceRelationList")]
    )
    content = [Node("Header"), resources, Node("Components", {}, [Node("RECOGNIZER", {}, parts)])]
    return Node("CMD", {"CMDVersion": "1.1", "xmlns": "http://www.clarin.eu/cmd/"}, content).document()


def _python_for_batch() -> str:
    """A path's short form, on a disk that has those, is safe from the code pages in which batch files are read."""
    path = sys.executable
    if sys.platform == "win32" and not path.isascii():
        import ctypes

        short = ctypes.create_unicode_buffer(2**15)
        path = short.value if ctypes.windll.kernel32.GetShortPathNameW(path, short, len(short)) else path
    return path.replace("%", "%%")


def install(extensions: Path | None) -> Path:
    extensions = extensions or next(reversed(extension_folders()), None)
    if extensions is None:
        raise IgtError("ELAN was not found in the usual places.", remedies.choose_plugin_folder("elan", "extensions"))
    folder, module = extensions / NAME, "-X utf8 -P -m igtassist.plugins.recognizer"
    batch = f'@echo off\r\nchcp 65001 >nul <nul\r\n"{_python_for_batch()}" {module}\r\n'
    contents = (
        _description(),
        _HELP.encode(),
        os.fsencode(f"#!/bin/sh\nexec {shlex.quote(sys.executable)} {module}\n"),
        batch.encode(),
    )
    installing.write(folder, dict(zip(_OURS, contents, strict=True)))
    (folder / "run.sh").chmod(0o755)
    return folder


def uninstall(extensions: Path | None) -> list[Path]:
    known = [*(place / NAME for place in extension_folders()), *installing.installed_before()]
    return installing.remove([extensions / NAME] if extensions else known, _OURS)
