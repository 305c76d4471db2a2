"""Examples for pasting into a word processor: as HTML, which it takes for tables, and as plain text."""

from collections.abc import Sequence
from html import escape

from igtassist.converters.printing import lines, wrapping
from igtassist.converters.printing.examples import Cell, Column, PrintedExample
from igtassist.converters.printing.publication import Publication
from igtassist.converters.printing.web_page import direction_of
from igtassist.converters.printing.wrapping import FONT, FONT_SIZE, GAP, INDENT
from igtassist.igt.spelling import lower

_PLAIN_KEY = "Glosses with a question mark were suggested by a program, and have not been reviewed."
_NO_MARGINS = "margin-top:0pt;margin-bottom:0pt"  # LibreOffice does not know the short way to say this
# Word reads no style sheet from the clipboard, so each paragraph has its own style.
_STYLE = f"{_NO_MARGINS};font-family:'{FONT}',serif;font-size:{FONT_SIZE}pt"
_GAP = f'<p style="{_NO_MARGINS};font-size:4pt">&nbsp;</p>'  # Word joins two tables that touch


def as_html(publication: Publication) -> str:
    examples = [_example(example, number) for number, example in enumerate(publication.examples, 1)]
    key = [f'<p style="{_STYLE}">{publication.key}</p>'] if publication.key else []
    return '<meta charset="utf-8">' + f'<p style="{_STYLE}">&nbsp;</p>'.join([*examples, *key])


def as_text(publication: Publication) -> str:
    """With tabs between the words, for programs that take no HTML."""
    blocks = []
    for number, example in enumerate(publication.examples, 1):
        cells = (list(map(_marked, column.cells)) for column in example.columns)
        rows = [example.text, *map("\t".join, zip(*cells, strict=True)), *_closing_lines(example)]
        blocks.append(f"({number})\t" + "\n\t".join(filter(None, rows)))
    key = _PLAIN_KEY if publication.key else ""
    return "\n\n".join(filter(None, [*blocks, key])) + "\n"


def _marked(cell: Cell) -> str:
    return f"{cell.text}?" if cell.is_unreviewed else cell.text


def _closing_lines(example: PrintedExample) -> list[str]:
    return [*example.lines_below, f"({example.source})"]


def _paragraph(content: str, text: str, example: PrintedExample) -> str:
    side = "right" if example.is_right_to_left else "left"
    return f'<p dir="{direction_of(text)}" style="{_STYLE};text-align:{side}">{content}</p>'


def _example(example: PrintedExample, number: int) -> str:
    """Each part is a table whose first column is as wide as the number's, which lines them all up."""
    parts = [_block(block, example) for block in wrapping.blocks_of(example.columns)]
    if example.text:
        text = f"<i>{escape(example.text)}</i>" if example.italic_line == lines.TEXT else escape(example.text)
        parts.insert(0, [_wide_cell(_paragraph(text, example.text, example))])
    parts.append([_wide_cell(_paragraph(escape(line), line, example)) for line in _closing_lines(example)])
    return _GAP.join(_table(rows, f"({number})" if rows is parts[0] else "", example) for rows in parts)


def _block(block: Sequence[Column], example: PrintedExample) -> list[str]:
    """Its rows."""
    rows, italic_line = [], example.italic_line
    for number, line in enumerate(example.lines):
        cells = []
        for column in block:
            cell = column.cells[number]
            content = f"<i>{_cell(cell)}</i>" if line == italic_line else _cell(cell)
            cells.append(_table_cell(_paragraph(content, cell.text, example), wrapping.width_of(column)))
        rows.append("".join(cells))
    return rows


def _cell(cell: Cell) -> str:
    text = "".join(
        f'<span style="font-variant:small-caps">{escape(lower(piece))}</span>' if is_label else escape(piece)
        for piece, is_label in cell.runs
    )
    return f"<u>{text}</u><sup>?</sup>" if cell.is_unreviewed else text


def _wide_cell(content: str) -> str:
    return _table_cell(content, wrapping.PAGE_WIDTH - INDENT)


def _table_cell(content: str, points: int) -> str:
    pixels = points * 4 // 3
    return f'<td width="{pixels}" valign="top" style="border:none;padding:0 {GAP}pt 0 0">{content}</td>'


def _table(rows: Sequence[str], number: str, example: PrintedExample) -> str:
    numbers = [number, *[""] * (len(rows) - 1)]
    starts = (_table_cell(_paragraph(own, own, example), INDENT) for own in numbers)
    body = "".join(f"<tr>{start}{row}</tr>" for start, row in zip(starts, rows, strict=True))
    direction = "rtl" if example.is_right_to_left else "ltr"
    return f'<table dir="{direction}" border="0" cellspacing="0" cellpadding="0">{body}</table>'
