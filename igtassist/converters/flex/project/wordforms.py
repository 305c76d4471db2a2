"""Which wordforms are in want of a guess, by the way that FLEx chooses what to show."""

from collections.abc import Collection
from dataclasses import dataclass, field

from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import guid_of, nfd
from igtassist.converters.flex.project.objects import Record, string
from igtassist.igt.model import Place
from igtassist.igt.spelling import kind_of, lower

_MISSPELLED = "2"


@dataclass
class Wordform:
    guid: str
    form: str
    writing_system: str
    places: list[Place] = field(default_factory=list)  # its tokens that nobody has analysed
    has_rival: bool = False  # FLEx has a guess for it already, which would be shown in place of ours


def unanalysed(project: ProjectDocument, removed: Collection[str]) -> list[Wordform]:
    """Those with unanalysed tokens, and those that no text has. The `removed` analyses are on their way out."""
    objects = project.objects
    by_form = {(ws, nfd(form)): w for w in objects.all("WfiWordform") for ws, form in (w.get("Form") or {}).items()}
    machines = {guid for agent in objects.all("CmAgent") for guid in agent.get("Approves") or ()}

    def has_guess(wordform: Record | None) -> bool:
        return any(
            (analysis["guid"] in project.used or not machines.isdisjoint(analysis.get("Evaluations") or ()))
            and project.rejections.isdisjoint(analysis.get("Evaluations") or ())
            and analysis["guid"] not in removed
            for analysis in objects.links(wordform or {}, "Analyses")
        )

    found: dict[str, Wordform] = {}
    for number, (sentence, (ws, guids)) in enumerate(zip(project.sentences, project.tokens, strict=True)):
        first = next((index for index, word in enumerate(sentence.words) if word.is_word), 0)
        for index, word in enumerate(sentence.words):
            # `Tokuna` also takes its guesses from `tokuna`, but only at the start of a sentence.
            spellings = [nfd(word.form), nfd(lower(word.form))][: 1 + (index == first)]
            alike = [by_form.get((ws, spelling)) for spelling in spellings]
            record = objects.records[guids[index]] if guids else next(filter(None, alike), None)
            if word.is_word and (record is None or record["class"] == "WfiWordform"):
                guid = record["guid"] if record else guid_of(ws, spellings[-1])
                own = found.setdefault(
                    guid, Wordform(guid, string(record, "Form", ws) if record else spellings[-1], ws)
                )
                own.places.append(Place(number, index))
                own.has_rival = own.has_rival or any(map(has_guess, (record, *alike)))
    for record in objects.all("WfiWordform"):
        form = string(record, "Form", project.language, strictly=True)
        if (
            record["guid"] not in found
            and form
            and kind_of(form) == "word"
            and record.get("SpellingStatus") != _MISSPELLED
        ):
            alike = [record, by_form.get((project.language, nfd(lower(form))))]
            found |= (
                {} if any(map(has_guess, alike)) else {record["guid"]: Wordform(record["guid"], form, project.language)}
            )
    return list(found.values())
