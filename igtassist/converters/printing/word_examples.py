"""An example in Word's markup. Each word has a column of a table with no borders, so it stays over its gloss.

The markup is written as text, so that a word that recurs is set only once.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat

from igtassist.converters.printing import lines, wrapping
from igtassist.converters.printing.examples import Cell, Column, PrintedExample
from igtassist.converters.xml_text import escape
from igtassist.igt import scripts
from igtassist.igt.spelling import lower

# The names of styles. The last two are for characters, and the others for paragraphs.
HEADING = "Heading 1"
TEXT, WORDS, TRANSLATION = "Example Text", "Example Words", "Example Translation"
SOURCE, GAP = "Example Source", "Example Gap"
SPEECH, LABEL = "Example Speech", "Gloss Label"
NUMBERING = "100"  # the id of the examples' list, which the library's template leaves free
GAP_HEIGHT = 5  # points between two blocks of an example
_TWIPS = 20  # in a point
_INDENT = wrapping.INDENT * _TWIPS
_NUMBERED = f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{NUMBERING}"/></w:numPr>'
_KEPT = "<w:keepNext/>"  # in a table, LibreOffice does not take this from the style
_UNDERLINED, _RAISED = '<w:u w:val="dotted"/>', '<w:vertAlign w:val="superscript"/>'


def example_xml(example: PrintedExample) -> str:
    is_mirrored = example.is_right_to_left
    blocks = wrapping.blocks_of(example.columns)
    # Word joins two tables that touch, so a low paragraph stands between them.
    gap = _paragraph(GAP, "")
    parts = []
    if example.text or not blocks:
        italics = SPEECH if example.italic_line == lines.TEXT else ""
        hanging = f'<w:ind w:left="{_INDENT}" w:hanging="{_INDENT}"/>'
        parts.append(_paragraph(TEXT, _runs(example.text, italics), _NUMBERED + _direction(is_mirrored) + hanging))
    else:
        parts += [gap, gap]
    tables = (_table(block, example, has_number=not example.text and block is blocks[0]) for block in blocks)
    parts.append(gap.join(tables))
    parts += [_line(TRANSLATION, line, is_mirrored) for line in example.lines_below]
    parts.append(_line(SOURCE, f"({example.source})", is_mirrored))
    return "".join(parts)


def heading_xml(title: str) -> str:
    return _paragraph(HEADING, _runs(title), _direction(scripts.is_right_to_left(title)))


def _style(tag: str, name: str) -> str:
    return f'<w:{tag} w:val="{name.replace(" ", "")}"/>' if name else ""


def _direction(is_right_to_left: bool, tag: str = "bidi") -> str:
    """Paragraphs, runs and tables each have a tag of their own for it."""
    return f"<w:{tag}/>" if is_right_to_left else ""


def _paragraph(style: str, runs: str, layout: str = "") -> str:
    return f"<w:p><w:pPr>{_style('pStyle', style)}{layout}</w:pPr>{runs}</w:p>"


def _runs(text: str, style: str = "", look: str = "") -> str:
    runs = []
    for stretch in scripts.stretches(text):
        # Bare punctuation takes the direction of the whole.
        is_bare = not any(map(str.isalnum, stretch.text))
        is_right_to_left = scripts.is_right_to_left(text) if is_bare else stretch.is_right_to_left
        properties = _style("rStyle", style) + look + _direction(is_right_to_left, "rtl")
        runs.append(f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(stretch.text)}</w:t></w:r>')
    return "".join(runs)


def _layout(text: str, is_mirrored: bool, indent: int = 0) -> str:
    """A paragraph runs in its own direction, but stands on its example's side. Word's "left" is its beginning."""
    is_right_to_left = scripts.is_right_to_left(text)
    side = "left" if is_right_to_left == is_mirrored else "right"
    indented = f'<w:ind w:{side}="{indent}"/>' if indent else ""
    return f'{_direction(is_right_to_left)}{indented}<w:jc w:val="{side}"/>'


def _line(style: str, text: str, is_mirrored: bool) -> str:
    return _paragraph(style, _runs(text), _layout(text, is_mirrored, _INDENT))


@lru_cache(maxsize=2**16)
def _cell_paragraph(cell: Cell, style: str, is_mirrored: bool) -> str:
    look = _UNDERLINED if cell.is_unreviewed else ""
    runs = []
    for piece, is_label in cell.runs:
        # Word sets only small letters as small capitals.
        runs.append(_runs(lower(piece), LABEL, look) if is_label else _runs(piece, style, look))
    if cell.is_unreviewed:
        runs.append(_runs("?", look=_RAISED))
    return _paragraph(WORDS, "".join(runs), _KEPT + _layout(cell.text, is_mirrored))


def _table(block: Sequence[Column], example: PrintedExample, *, has_number: bool) -> str:
    """Word fits the columns to whatever is typed into them later. An example with no text has its number here."""
    is_mirrored, italic_line = example.is_right_to_left, example.italic_line
    styles = [SPEECH if line == italic_line else "" for line in example.lines]
    widths = [wrapping.width_of(column) * _TWIPS for column in block]
    columns = [list(map(_cell_paragraph, column.cells, styles, repeat(is_mirrored))) for column in block]
    empty = [_paragraph(WORDS, "", _KEPT)] * len(styles)
    indent = _INDENT
    if has_number or is_mirrored:
        top = _paragraph(WORDS, "", _KEPT + _NUMBERED + _direction(is_mirrored)) if has_number else empty[0]
        columns.insert(0, [top, *empty[1:]])
        widths.insert(0, _INDENT)
        indent = 0
    if is_mirrored:
        # Programs differ on which margin a right-to-left table keeps to, so it is made to reach both.
        columns.append(empty)
        widths.append(max(wrapping.PAGE_WIDTH * _TWIPS - sum(widths), _TWIPS))
    rows = "".join(_table_row(paragraphs, widths) for paragraphs in zip(*columns, strict=True))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    properties = (
        f'{_direction(is_mirrored, "bidiVisual")}<w:tblW w:w="0" w:type="auto"/>'
        f'<w:tblInd w:w="{indent}" w:type="dxa"/>'
        '<w:tblLayout w:type="autofit"/>'
        '<w:tblCellMar><w:left w:w="0" w:type="dxa"/>'
        f'<w:right w:w="{wrapping.GAP * _TWIPS}" w:type="dxa"/></w:tblCellMar>'
    )
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"


def _table_row(paragraphs: Sequence[str], widths: Sequence[int]) -> str:
    cells = "".join(
        f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>{paragraph}</w:tc>'
        for paragraph, width in zip(paragraphs, widths, strict=True)
    )
    return f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{cells}</w:tr>"
