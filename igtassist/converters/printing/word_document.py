"""A Word document: its page, its styles and its numbering. `word_examples.py` sets the examples."""

import io
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.text.paragraph import Paragraph

from igtassist.converters.printing import word_examples as styles
from igtassist.converters.printing.examples import flat
from igtassist.converters.printing.publication import ABBREVIATIONS, Publication
from igtassist.converters.printing.wrapping import FONT, FONT_SIZE, INDENT
from igtassist.converters.xml_text import Node
from igtassist.igt.spelling import lower

_ABBREVIATION = "Abbreviation"
_LONGEST_TITLE = 255  # that Word's properties can hold


def write_docx(publication: Publication) -> bytes:
    document = docx.Document()
    _set_properties(document, publication.title)
    _set_page(document)
    _add_styles(document)
    _add_numbering(document)
    # The library looks through the whole body to append a paragraph, but not to insert one.
    end = document.add_paragraph()
    if publication.key:
        end.insert_paragraph_before(publication.key)
    for section in publication.sections:
        if heading := publication.heading_of(section):
            _insert(styles.heading_xml(heading), end)
        for example in section.examples:
            _insert(styles.example_xml(example), end)
    if publication.abbreviations:
        end.insert_paragraph_before(ABBREVIATIONS, styles.HEADING)
    for label, explanation in publication.abbreviations:
        paragraph = end.insert_paragraph_before(style=_ABBREVIATION)
        paragraph.add_run(lower(label), styles.LABEL)
        paragraph.add_run("\t" + flat(explanation))
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def _insert(markup: str, before: Paragraph) -> None:
    for element in list(parse_xml(f"<w:body {nsdecls('w')}>{markup}</w:body>")):
        before._p.addprevious(element)


def _set_properties(document: Document, title: str) -> None:
    """Those of the library's template name the library as the author."""
    properties = document.core_properties
    properties.title = title[:_LONGEST_TITLE]
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    # Else Word opens it in its mode for old documents.
    for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")


def _set_page(document: Document) -> None:
    [section] = document.sections
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(2.5)


def _paragraph_style(document: Document, name: str, *, before: int = 0, keeps_next: bool = False) -> ParagraphStyle:
    style: ParagraphStyle = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    style.base_style = document.styles["Normal"]
    layout = style.paragraph_format
    layout.space_before, layout.space_after = Pt(before), Pt(0)
    layout.line_spacing = 1.0
    layout.keep_with_next = keeps_next
    return style


def _set_size(style: ParagraphStyle, points: int) -> None:
    """Right-to-left and Indic scripts have a size of their own, for which the library has no name."""
    style.font.size = Pt(points)
    [size] = style.element.xpath("w:rPr/w:sz")
    for old in style.element.xpath("w:rPr/w:szCs"):
        old.getparent().remove(old)
    size.addnext(OxmlElement("w:szCs", dict(size.attrib)))


def _add_styles(document: Document) -> None:
    """Each kind of line has a style, so that an author can change all examples at once."""
    for name, size in (("Normal", FONT_SIZE), (styles.HEADING, FONT_SIZE + 2)):
        style = document.styles[name]
        style.font.name, style.font.color.rgb = FONT, RGBColor(0, 0, 0)
        _set_size(style, size)
        style.element.rPr.rFonts.attrib.clear()  # the template's theme fonts would prevail
        for script in ("w:ascii", "w:hAnsi", "w:cs"):
            style.element.rPr.rFonts.set(qn(script), FONT)
    _paragraph_style(document, styles.TEXT, before=12, keeps_next=True).font.no_proof = True
    _paragraph_style(document, styles.WORDS, keeps_next=True).font.no_proof = True
    _paragraph_style(document, styles.TRANSLATION, keeps_next=True)
    _set_size(_paragraph_style(document, styles.SOURCE), FONT_SIZE - 2)
    _paragraph_style(document, styles.GAP).paragraph_format.line_spacing = Pt(styles.GAP_HEIGHT)
    layout = _paragraph_style(document, _ABBREVIATION).paragraph_format
    layout.left_indent, layout.first_line_indent = Pt(2 * INDENT), Pt(-2 * INDENT)
    document.styles.add_style(styles.SPEECH, WD_STYLE_TYPE.CHARACTER).font.italic = True
    document.styles.add_style(styles.LABEL, WD_STYLE_TYPE.CHARACTER).font.small_caps = True


def _add_numbering(document: Document) -> None:
    """Word counts the examples itself, so that they can be moved and referred to."""
    settings = {"w:start": "1", "w:numFmt": "decimal", "w:lvlText": "(%1)"}
    level = Node("w:lvl", {"w:ilvl": "0"}, [Node(tag, {"w:val": value}) for tag, value in settings.items()])
    definition = f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{styles.NUMBERING}">{level.render()}</w:abstractNum>'
    instance = OxmlElement("w:num", {qn("w:numId"): styles.NUMBERING})
    instance.append(OxmlElement("w:abstractNumId", {qn("w:val"): styles.NUMBERING}))
    numbering = document.part.numbering_part.element
    # Word wants all definitions before all instances.
    numbering.find(qn("w:num")).addprevious(parse_xml(definition))
    numbering.append(instance)
