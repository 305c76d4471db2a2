"""Whether sentences without glosses are followed by their translations, or by more of the story."""

from collections.abc import Sequence
from typing import NamedTuple

from igtassist.converters.tables.typed import lines as typed
from igtassist.converters.tables.typed.lines import TypedLine
from igtassist.converters.tables.typed.two_languages import are_two_languages

_ENOUGH_QUOTATIONS = 3  # to be told by their language, however much else the file holds
_LINES_FOR_A_PAIR = 2.5  # in a file that has little but sentences and their translations
_TAKEN_AS_TRANSLATIONS = (
    "its quotations were read as translations, though their language was not recognised. "
    "If they are direct speech, put them in double quotation marks"
)
_TAKEN_AS_SPEECH = (
    "its quotations were read as direct speech, since their language was not recognised. "
    "If they are translations, put each under its sentence in single quotation marks"
)


class Translated(NamedTuple):
    """Sentences, and as many lines that may be their translations."""

    speech: list[str]
    translations: list[str]
    is_quoted: bool


def _quoted(lines: Sequence[TypedLine]) -> tuple[Translated, bool]:
    """The quotations that follow a sentence, and whether all are set as linguists do: under it, in single marks."""
    found = Translated([], [], is_quoted=True)
    are_single = True
    index = 0
    while index < len(lines):
        text = lines[index].text
        index += 1
        below = typed.quotation_at(lines, index)
        quotation = below
        if not below:
            text, quotation = typed.before_quotation(text)
        # A colon leads to direct speech.
        if quotation and text and not text.endswith(":"):
            found.speech.append(text)
            found.translations.append(quotation.text)
            are_single = are_single and below is not None and lines[index].text[0] in typed.SINGLE_QUOTES
            index += below.size if below else 0
    return found, are_single


def _alternating(lines: Sequence[TypedLine]) -> Translated:
    """Every second line, counted from each that is set off."""
    found = Translated([], [], is_quoted=False)
    above = ""
    for line in lines:
        if above and not line.starts_anew:
            found.speech.append(above)
            found.translations.append(line.text)
            above = ""
        else:
            above = line.text
    return found


def translated_sentences(lines: Sequence[TypedLine]) -> tuple[Translated | None, str]:
    """None for a story, in which a quotation is direct speech. With it comes a warning, if that is in doubt."""
    quoted, are_single = _quoted(lines)
    is_throughout = len(quoted.speech) * _LINES_FOR_A_PAIR >= len(lines) > 0
    verdict = are_two_languages(quoted.speech, quoted.translations)
    if verdict and is_throughout:
        return quoted, ""
    if verdict is None and is_throughout:
        return (quoted, _TAKEN_AS_TRANSLATIONS) if are_single else (None, _TAKEN_AS_SPEECH)
    bare = _alternating(lines)
    fills_the_file = len(bare.speech) * _LINES_FOR_A_PAIR >= len(lines)
    alternates = fills_the_file and len(bare.speech) > max(1, 2 * len(quoted.speech))
    if alternates and are_two_languages(bare.speech, bare.translations):
        return bare, ""
    if verdict and are_single:
        return quoted, ""
    # The few lines that lead up to a quotation may hide that the whole story is in its language.
    unquoted = [line.text for line in lines if not typed.quotation(line.text)]
    if verdict and len(quoted.speech) >= _ENOUGH_QUOTATIONS and are_two_languages(unquoted, quoted.translations):
        return quoted, ""
    return None, ""
