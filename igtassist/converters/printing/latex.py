"""Examples for LaTeX, with the package gb4e or ExPex."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from igtassist.converters.printing import latex_text, lines
from igtassist.converters.printing.examples import Cell, PrintedExample, flat
from igtassist.converters.printing.latex_text import tex, tex_line
from igtassist.converters.printing.publication import ABBREVIATIONS, Publication
from igtassist.igt.spelling import lower

_GB4E_COMMANDS = {2: r"\gll", 3: r"\glll"}  # by the number of aligned lines; it has no others
_BEGIN_GLOSS = r"\begingl[everygla=,aboveglftskip=0pt,glrightskip=0pt plus 1fil]"
# LaTeX's own commands for these would undo the example's indent, and drag its number along.
_FLUSH_LEFT = r"\rightskip=0pt plus 1fil\relax"
_FLUSH_RIGHT = r"\advance\leftskip by 0pt plus 1fil \rightskip=0pt \parfillskip=0pt \hfill"


def write_gb4e(publication: Publication) -> bytes:
    return _document(publication, gb4e_example, [r"\usepackage{gb4e}", r"\noautomath", r"\glossglue=.4em plus .1em"])


def write_expex(publication: Publication) -> bytes:
    return _document(publication, expex_example, [r"\usepackage{expex}"])


def snippet(publication: Publication, example_of: Callable[[PrintedExample], str]) -> str:
    """Examples to paste into a document that loads their package."""
    key = [tex(publication.key)] if publication.key else []
    body = "\n\n".join([*map(example_of, publication.examples), *key])
    return "\n".join([*latex_text.commands_for(body), *latex_text.script_stand_ins_for(body), body, ""])


def _document(publication: Publication, example_of: Callable[[PrintedExample], str], package: Sequence[str]) -> bytes:
    blocks = [tex(publication.key) or r"\mbox{}"]
    for section in publication.sections:
        if heading := publication.heading_of(section):
            blocks.append(rf"\section*{{{tex_line(heading)}}}")
        blocks += map(example_of, section.examples)
    if publication.abbreviations:
        blocks.append(_abbreviations(publication))
    body = "\n\n".join(blocks)
    preamble = [
        "% Compile with XeLaTeX or LuaLaTeX.",
        r"\documentclass{article}",
        r"\usepackage[a4paper,margin=2.5cm]{geometry}",
        latex_text.FONT_SETUP,
        *latex_text.script_fonts_for(body),
        *package,
        *latex_text.commands_for(body),
    ]
    return "\n".join([*preamble, r"\begin{document}", r"\raggedright", "", body, "", r"\end{document}", ""]).encode()


def _abbreviations(publication: Publication) -> str:
    items = (rf"\item[{_label(label)}\hfill] {tex_line(flat(own))}" for label, own in publication.abbreviations)
    layout = r"\labelwidth=5em \leftmargin=5.5em \itemsep=0pt \parsep=0pt"
    return "\n".join([rf"\section*{{{ABBREVIATIONS}}}", rf"\begin{{list}}{{}}{{{layout}}}", *items, r"\end{list}"])


def _label(label: str) -> str:
    return rf"\textsc{{{tex(lower(label))}}}"


@lru_cache(maxsize=2**16)
def _cell(cell: Cell, is_italic: bool) -> str:
    """In braces and with no plain space, since both packages part words at spaces."""
    if any(is_label for _, is_label in cell.runs):
        text = "".join(_label(piece) if is_label else tex(piece) for piece, is_label in cell.runs)
    else:
        text = tex_line(cell.text)
    text = text.replace(" ", "~")
    if text and not any(map(str.isalnum, cell.text)):
        text = rf"\mbox{{{text}}}"  # ExPex takes some lone signs for commands, and trips over others
    if is_italic and text:
        text = rf"\textit{{{text}}}"
    if cell.is_unreviewed:
        text = rf"\unreviewed{{{text}}}"
    return "{" + text + "}"


def _rows(example: PrintedExample) -> list[list[str]]:
    italic_line = example.italic_line
    return [
        [_cell(column.cells[number], line == italic_line) for column in example.columns]
        for number, line in enumerate(example.lines)
    ]


def _text(example: PrintedExample) -> str:
    return rf"\textit{{{tex(example.text)}}}" if example.italic_line == lines.TEXT else tex_line(example.text)


def _closing_lines(example: PrintedExample) -> list[str]:
    return [*map(tex_line, example.lines_below), rf"{{\small({tex(example.source)})}}"]


def _in_own_columns(example: PrintedExample) -> str:
    """For what the packages cannot align: words that run from right to left, or too many lines."""
    side = "r" if example.is_right_to_left else "l"
    columns = [rf"\wordcolumn{{{side}}}{{" + r"\\".join(cells) + "}" for cells in zip(*_rows(example), strict=True)]
    words = "\n".join(columns)
    paragraphs = [_text(example)] if example.text else []
    if words:
        paragraphs.append(rf"\righttoleft{{{words}}}" if example.is_right_to_left else words)
    paragraphs += _closing_lines(example)
    alignment = _FLUSH_RIGHT if example.is_right_to_left else _FLUSH_LEFT
    return "\n".join([rf"{{\lineskip=1ex \parskip=0pt {alignment}%", "\\par\\nobreak\n".join(paragraphs) + r"\par}"])


def gb4e_example(example: PrintedExample) -> str:
    if example.is_right_to_left or len(example.lines) not in _GB4E_COMMANDS:
        return "\n".join([r"\begin{exe}", r"\ex " + _in_own_columns(example), r"\end{exe}"])
    rows = [" ".join(row) + r"\\" for row in _rows(example)]
    rows[0] = f"{_GB4E_COMMANDS[len(rows)]} {rows[0]}"
    text = " {" + _text(example) + "}" if example.text else ""
    closing = [rf"\glt {line}" for line in _closing_lines(example)]
    return "\n".join([r"\begin{exe}", r"\ex" + text, *rows, *closing, r"\end{exe}"])


def expex_example(example: PrintedExample) -> str:
    if example.is_right_to_left or not example.lines:
        return "\n".join([r"\ex " + _in_own_columns(example), r"\xe"])
    first, *others = (" ".join(row) + "//" for row in _rows(example))
    text = [rf"\glpreamble {{{_text(example)}}}//"] if example.text else []
    closing = r"\glft {" + "\\par\n".join(_closing_lines(example)) + "}//"
    aligned = [rf"\gla {first}", *(rf"\glb {row}" for row in others)]
    return "\n".join([r"\ex", _BEGIN_GLOSS, *text, *aligned, closing, r"\endgl", r"\xe"])
