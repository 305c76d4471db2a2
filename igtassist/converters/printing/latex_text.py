"""Text in LaTeX: its special characters, its scripts' fonts, and the commands that those need."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache

from igtassist.igt import scripts

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "[": "{[}",
        "]": "{]}",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")  # TeX would make a dash or a quotation mark of two of these
_SHARED = re.compile("( *[!-~«»\u2010-\u2027][ -~«»\u2010-\u2027]*)")  # by all scripts, with the spaces beside it
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_SCRIPT_COMMAND = re.compile(r"\\script([A-Z][a-z]+)\{([^{}]*)")
# The first that is installed is used. The last of them come with Windows, macOS or Linux.
_MAIN_FONTS = "Charis SIL,Charis,Gentium Plus,Doulos SIL,Noto Serif,Times New Roman,DejaVu Serif"
_OTHER_FONTS = (
    "Noto Naskh Arabic,Nirmala UI,Leelawadee UI,Ebrima,Gadugi,Myanmar Text,"
    "Microsoft Himalaya,Microsoft YaHei,Malgun Gothic,Segoe UI Historic,"
    "Segoe UI Symbol,Cambria Math,Noto Sans Math,Arial Unicode MS,FreeSerif,DejaVu Sans"
)
_TRIED_LETTERS = 60  # of a script, that its font must have
_NOTO_NAMES = {"Canadian": "Canadian Aboriginal", "Cjk": "CJK SC", "Hangul": "CJK KR", "Nko": "NKo", "Ol": "Ol Chiki"}
# The scripts whose letters join or change places, with what fontspec calls them.
_SHAPED = {"Nko": "N'Ko"} | {
    name: name
    for name in "Adlam Arabic Balinese Bengali Devanagari Gujarati Gurmukhi Hebrew Javanese Kannada Khmer Lao "  # noqa: SIM905
    "Malayalam Mongolian Myanmar Oriya Sinhala Syriac Tamil Telugu Thaana Thai Tibetan".split()
}
FONT_SETUP = rf"""\usepackage{{iftex}}
\ifPDFTeX
  \usepackage[T1]{{fontenc}}
\else
  \usepackage{{fontspec}}
  \defaultfontfeatures[\rmfamily]{{}} % an apostrophe may be a letter, so it keeps its shape
  \tracinglostchars=3 % a letter that its font lacks is an error, and is not left out in silence
  % \findfont{{names}}{{letters}} sets \foundfont to the first installed font that has the letters.
  % The colon keeps TeX from trying to make a font that it lacks.
  \makeatletter
  \newcommand{{\tryfont}}[2]{{{{\fontspec{{#1}}\xdef\foundfont{{#1}}%
    \@tfor\oneletter:=#2\do{{\iffontchar\font\expandafter`\oneletter\else\gdef\foundfont{{}}\fi}}}}}}
  \newcommand{{\findfont}}[2]{{\gdef\foundfont{{}}\@for\fontchoice:=#1\do{{%
    \ifx\foundfont\empty\IfFontExistsTF{{\fontchoice:}}{{\tryfont{{\fontchoice}}{{#2}}}}{{}}\fi}}}}
  \makeatother
  \findfont{{{_MAIN_FONTS}}}{{ŋ}}
  \ifx\foundfont\empty\else\expandafter\setmainfont\expandafter{{\foundfont}}\fi
\fi"""
# Each is defined only in a document that uses it. `\providecommand` leaves an author's own definition alone.
_COMMANDS = {
    r"\unreviewed": r"\providecommand{\unreviewed}[1]{\underline{#1}\textsuperscript{?}}",
    r"\wordcolumn": (
        r"\providecommand{\wordcolumn}[2]{{\def\arraystretch{1.2}%" "\n"
        r"  \begin{tabular}[t]{@{}#1@{}}#2\end{tabular}}\hspace{.3em}}"
    ),
    r"\righttoleft": (
        r"\ifdefined\XeTeXversion\TeXXeTstate=1" "\n"
        r"  \providecommand{\righttoleft}[1]{\leavevmode\beginR#1\endR}" "\n"
        r"  \providecommand{\lefttoright}[1]{\leavevmode\beginL#1\endL}" "\n"
        r"\else" "\n"
        r"  \providecommand{\righttoleft}[1]{\leavevmode{\textdir TRT #1}}" "\n"
        r"  \providecommand{\lefttoright}[1]{\leavevmode{\textdir TLT #1}}" "\n"
        r"\fi"
    ),
}  # fmt: skip


@lru_cache(maxsize=2**16)
def tex(text: str, *, within_right_to_left: bool = False) -> str:
    """TeX does not find the direction or the font of text by itself, so each stretch is told its own."""
    parts = []
    for stretch in scripts.stretches(text):
        if stretch.script:
            part = _in_its_script(stretch)
            is_turned = stretch.is_right_to_left and not within_right_to_left
            parts.append(rf"\righttoleft{{{part}}}" if is_turned else part)
        else:
            parts.append(_amid_right_to_left(stretch.text) if within_right_to_left else _escaped(stretch.text))
    return "".join(parts)


def _escaped(text: str) -> str:
    return _LIGATURE.sub(r"\1\\/", text.translate(_ESCAPES))


def _in_its_script(stretch: scripts.Stretch) -> str:
    """A script's font may have nothing but its letters, so punctuation and digits stay in the main font."""
    parts = []
    for number, piece in enumerate(_SHARED.split(stretch.text)):
        if number % 2:
            parts.append(_amid_right_to_left(piece) if stretch.is_right_to_left else _escaped(piece))
        elif piece:
            parts.append(rf"\script{stretch.script.title()}{{{piece}}}")
    return "".join(parts)


def _amid_right_to_left(text: str) -> str:
    """Its words and numbers keep their direction. The marks around them are turned, one by one."""

    def turned(marks: str) -> str:
        return "".join(mark if mark == " " else _escaped(mark.translate(_MIRRORED)) + r"\/" for mark in marks)

    letters = [place for place, character in enumerate(text) if character.isalnum()]
    if not letters:
        return turned(text)
    start, end = letters[0], letters[-1] + 1
    return rf"{turned(text[:start])}\lefttoright{{{_escaped(text[start:end])}}}{turned(text[end:])}"


def tex_line(text: str) -> str:
    """A line that runs in the direction of most of its words."""
    if scripts.is_right_to_left(text):
        return rf"\righttoleft{{{tex(text, within_right_to_left=True)}}}"
    return tex(text)


def commands_for(body: str) -> list[str]:
    """The definitions of our own commands that some LaTeX uses, but for its scripts' fonts."""
    return [definition for command, definition in _COMMANDS.items() if command + "{" in body]


def _scripts_in(body: str) -> list[tuple[str, str]]:
    """Each with its commonest letters."""
    letters: dict[str, Counter[str]] = defaultdict(Counter)
    for script, text in _SCRIPT_COMMAND.findall(body):
        letters[script].update(letter for letter in text if unicodedata.category(letter)[0] not in "ZC")
    return [(script, "".join(dict(letters[script].most_common(_TRIED_LETTERS)))) for script in sorted(letters)]


def script_fonts_for(body: str) -> list[str]:
    """For a preamble that has the `FONT_SETUP`."""
    definitions = []
    for script, letters in _scripts_in(body):
        name = _NOTO_NAMES.get(script, script)
        shaping = f"Script={_SHAPED[script]},Renderer=HarfBuzz" if script in _SHAPED else ""
        definitions += [
            rf"\findfont{{Noto Serif {name},Noto Sans {name},{_MAIN_FONTS},{_OTHER_FONTS}}}{{{letters}}}",
            rf"\ifx\foundfont\empty\errmessage{{No installed font has these {name} letters: {letters}}}",
            rf"\else\newfontfamily\font{script}{{\foundfont}}[{shaping}]\fi",
            rf"\newcommand{{\script{script}}}[1]{{{{\csname font{script}\endcsname#1}}}}",
        ]
    return definitions


def script_stand_ins_for(body: str) -> list[str]:
    """For examples that go into someone's own document, which has its own fonts."""
    return [rf"\providecommand{{\script{script}}}[1]{{#1}}" for script, _ in _scripts_in(body)]
