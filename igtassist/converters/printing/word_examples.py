"""An example in Word's markup. Each word has a column of a table with no borders, so it stays over its gloss.

The library has no names for numbering or for right-to-left tables, and takes a minute for a corpus cell by cell.
"""

from collections.abc import Sequence
from functools import lru_cache

from igtassist.converters.printing import lines, wrapping
from igtassist.converters.printing.examples import Cell, Column, PrintedExample, quoted
from igtassist.converters.xml_text import escape
from igtassist.igt import scripts
from igtassist.igt.spelling import lower

# The names of styles: five for paragraphs, and two for characters.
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
        parts.append(_paragraph(TEXT, _runs(example.text, italics), _NUMBERED + "<w:bidi/>" * is_mirrored + hanging))
    else:
        parts.append(gap * 2)
    tables = (_table(block, example, has_number=not example.text and block is blocks[0]) for block in blocks)
    parts.append(gap.join(tables))
    parts += [_line(TRANSLATION, quoted(words), is_mirrored) for words in example.translations.values()]
    parts += [_line(TRANSLATION, note, is_mirrored) for note in example.notes]
    parts.append(_line(SOURCE, f"({example.source})", is_mirrored))
    return "".join(parts)


def _style(tag: str, name: str) -> str:
    return f'<w:{tag} w:val="{name.replace(" ", "")}"/>' if name else ""


def _paragraph(style: str, runs: str, layout: str = "") -> str:
    return f"<w:p><w:pPr>{_style('pStyle', style)}{layout}</w:pPr>{runs}</w:p>"


def _runs(text: str, style: str = "", look: str = "") -> str:
    runs = []
    for stretch in scripts.stretches(text):
        # Bare punctuation takes the direction of the whole.
        is_bare = not any(map(str.isalnum, stretch.text))
        is_right_to_left = scripts.is_right_to_left(text.split()) if is_bare else stretch.is_right_to_left
        properties = _style("rStyle", style) + look + "<w:rtl/>" * is_right_to_left
        runs.append(f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(stretch.text)}</w:t></w:r>')
    return "".join(runs)


def _layout(text: str, is_mirrored: bool, indent: int = 0) -> str:
    """A paragraph runs in its own direction, but stands on its example's side. Word's "left" is its beginning."""
    is_right_to_left = scripts.is_right_to_left(text.split())
    side = "left" if is_right_to_left == is_mirrored else "right"
    return "<w:bidi/>" * is_right_to_left + f'<w:ind w:{side}="{indent}"/>' * bool(indent) + f'<w:jc w:val="{side}"/>'


def _line(style: str, text: str, is_mirrored: bool) -> str:
    return _paragraph(style, _runs(text), _layout(text, is_mirrored, _INDENT))


@lru_cache(maxsize=2**16)
def _cell_paragraph(cell: Cell, style: str, is_mirrored: bool) -> str:
    look = _UNDERLINED if cell.is_unreviewed else ""
    # Word sets only small letters as small capitals.
    runs = [
        _runs(lower(piece), LABEL, look) if is_label else _runs(piece, style, look) for piece, is_label in cell.runs
    ]
    if cell.is_unreviewed:
        runs.append(_runs("?", look=_RAISED))
    return _paragraph(WORDS, "".join(runs), _KEPT + _layout(cell.text, is_mirrored))


def _table(block: Sequence[Column], example: PrintedExample, *, has_number: bool) -> str:
    """Word fits the columns to whatever is typed into them later. An example with no text has its number here."""
    is_mirrored, italic_line = example.is_right_to_left, example.italic_line
    widths = [wrapping.width_of(column) * _TWIPS for column in block]
    # Programs differ on which margin a right-to-left table keeps to, so empty columns make it reach both.
    before = [_INDENT] if has_number or is_mirrored else []
    after = [max(wrapping.PAGE_WIDTH * _TWIPS - _INDENT - sum(widths), _TWIPS)] if is_mirrored else []
    widths = [*before, *widths, *after]
    rows = []
    for number, line in enumerate(example.lines):
        style = SPEECH if line == italic_line else ""
        margin = _paragraph(WORDS, "", _KEPT + _NUMBERED * (has_number and not number) + "<w:bidi/>" * is_mirrored)
        words = [_cell_paragraph(column.cells[number], style, is_mirrored) for column in block]
        paragraphs = [margin] * len(before) + words + [_paragraph(WORDS, "", _KEPT)] * len(after)
        rows.append(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{''.join(map(_table_cell, paragraphs, widths))}</w:tr>")
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    properties = (
        "<w:bidiVisual/>" * is_mirrored + '<w:tblW w:w="0" w:type="auto"/>'
        f'<w:tblInd w:w="{0 if before else _INDENT}" w:type="dxa"/>'
        '<w:tblLayout w:type="autofit"/>'
        '<w:tblCellMar><w:left w:w="0" w:type="dxa"/>'
        f'<w:right w:w="{wrapping.GAP * _TWIPS}" w:type="dxa"/></w:tblCellMar>'
    )
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"


def _table_cell(paragraph: str, width: int) -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>{paragraph}</w:tc>'
