"""Text that FLEx has not yet split into words. A token can have an analysis only once its segment lists it.

FLEx finds the listed words again by their positions in the paragraph. So all of them are listed, and FLEx adds the
punctuation and any further segments when it next shows the text.
"""

from collections.abc import Callable, Sequence

from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import guid_of
from igtassist.converters.flex.project.steps import NewObject, Setting, Step
from igtassist.igt.model import Place


def segment_of(project: ProjectDocument, number: int) -> str:
    """A sentence's segment, or the one that its paragraph is to get."""
    if guid := project.sentences[number].guid:
        return guid
    return project.objects.free_guid(guid_of(project.tokens[number].paragraph, "segment"))


def sentences_beside(project: ProjectDocument, number: int) -> range:
    """All those of its paragraph."""
    paragraph, first, last = project.tokens[number].paragraph, number, number
    while first and project.tokens[first - 1].paragraph == paragraph:
        first -= 1
    while last + 1 < len(project.tokens) and project.tokens[last + 1].paragraph == paragraph:
        last += 1
    return range(first, last + 1)


def listing_step(project: ProjectDocument, numbers: Sequence[int], wordform_at: Callable[[Place], str]) -> Step:
    """The step that lists the words of a paragraph's sentences, where they are not listed yet."""
    paragraph = project.objects.records[project.tokens[numbers[0]].paragraph]
    step = Step(paragraphs={paragraph["guid"]}, is_preparation=True)
    for number in numbers:
        tokens, segment = project.tokens[number], segment_of(project, number)
        if tokens.guids or not tokens.listed:
            continue
        if segment not in project.objects.records:
            step.new.append(NewObject("Segment", segment, {"BeginOffset": "0"}, paragraph["guid"], "Segments"))
        wordforms = tuple(wordform_at(Place(number, index)) for index in tokens.listed)
        step.settings.append(Setting(segment, "Analyses", wordforms))
    if paragraph.get("ParseIsCurrent") == "True":
        step.settings.append(Setting(paragraph["guid"], "ParseIsCurrent", "False"))
    return step
