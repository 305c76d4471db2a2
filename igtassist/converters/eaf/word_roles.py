"""The roles of the tiers under a word tier: morphs, glosses and categories."""

from igtassist.converters import clues
from igtassist.converters.eaf.evidence import partners
from igtassist.converters.eaf.layout import Morphs, Words, language_of
from igtassist.converters.eaf.survey import Survey
from igtassist.converters.eaf.tiers import Tier
from igtassist.igt import language_tags

_GLOSSY = 0.55


def word_roles(survey: Survey, tier: Tier) -> Words:
    words = Words(tier, review=next((t for t in tier.children if survey.of(t).is_review), None))
    children = survey.open_to("morph", tier.children)
    dividing = [t for t in children if t.divides and (survey.told[t] or _are_morphs(survey, t))]
    dividing.sort(key=lambda t: (t.ours, -bool(t.filled), -len(t.children), survey.hint(t) != "morph"))
    if dividing:
        spares = [t for t in tier.children if t.ours and t.divides and t is not dividing[0]]
        words.morphs = [_morphs(survey, t) for t in (dividing[0], *spares)]
        if (
            not dividing[0].filled
            and len(dividing) > 1
            and not spares
            and survey.hint(dividing[0]) == survey.hint(dividing[1])
        ):
            survey.doubt("morph", dividing)
    single = [
        t
        for t in partners(tier, survey.of)[1:]
        if not any(t is m.tier or t in m.tier.descendants() for m in words.morphs)
    ]
    if not dividing:
        words.forms = next((t for t in survey.open_to("morph", single) if _is_hyphenated(survey, t, tier)), None)
    near = [t for t in single if t is not words.forms and t.parent in (tier, words.forms)]
    words.gloss = _gloss_tiers(survey, near, alone=words.forms is not None)[0]
    if (
        not dividing
        and not words.forms
        and survey.of(tier).hyphenated > 0.1
        and words.gloss
        and (not words.gloss.filled or survey.of(words.gloss).cut_alike > 0.8)
    ):
        words.forms = tier
    words.of_morphs = not dividing and not words.forms and words.gloss is not None and survey.of(tier).affixes > 0.15
    words.category = next((t for t in near if t is not words.gloss and _role(survey, t) == "category"), None)
    return words


def _is_hyphenated(survey: Survey, tier: Tier, words: Tier) -> bool:
    """Whether a tier spells each word again, with hyphens between its morphs."""
    if survey.told[tier] or (survey.hint(tier) == "morph" and not tier.filled):
        return True
    found = survey.of(tier)
    more_hyphens = found.hyphenated > survey.of(words).hyphenated + 0.1
    return found.echo > 0.6 and more_hyphens and clues.labelled(found.values) < 0.03


def _are_morphs(survey: Survey, tier: Tier) -> bool:
    found = survey.of(tier)
    if not tier.filled:
        return survey.hint(tier) == "morph" or (not survey.hint(tier) and bool(tier.children))
    if found.fanout < 1.02 and not tier.children and not found.marked:
        return survey.hint(tier) == "morph" and clues.labelled(found.values) < 0.03
    phones = found.length < 1.45 and found.fanout > 2.5 and found.marked < 0.05
    return found.echo > 0.45 and not phones and clues.labelled(found.values) < 0.15


def _morphs(survey: Survey, tier: Tier) -> Morphs:
    morphs = Morphs(tier)
    # Glosses sometimes hang from a second spelling of the morphs.
    children = [t for child in tier.children for t in (child, *(child.children if survey.of(child).echo > 0.7 else ()))]
    children = [t for t in children if not t.timed and (t.parent is tier or t.filled)]
    morphs.gloss, morphs.other_glosses = _gloss_tiers(survey, children, alone=True)
    for child in children:
        role = _role(survey, child)
        if (
            child is not morphs.gloss
            and child not in morphs.other_glosses
            and role in ("category", "citation", "homograph", "type")
        ):
            morphs.details.setdefault(role, child)
    return morphs


def _role(survey: Survey, tier: Tier) -> str:
    """What a tier under words or morphs holds, if it is not the gloss."""
    values = survey.of(tier).values
    if survey.hint(tier) or not values or survey.of(tier).is_review:
        return survey.hint(tier)
    if clues.share(value in ("stem", "root", "suffix", "prefix", "enclitic") for value in values) > 0.6:
        return "type"
    return "category" if clues.categorial(values) > 0.4 else ""


def _gloss_tiers(survey: Survey, tiers: list[Tier], *, alone: bool) -> tuple[Tier | None, list[Tier]]:
    """The gloss tier, and those in other languages. `alone`: an empty tier needs no name to count."""
    tiers = survey.open_to("gloss", tiers)
    scores = {
        t: survey.of(t).glossiness + {"gloss": 0.35, "": 0.0, "morph": 0.0}.get(survey.hint(t), -0.6)
        for t in tiers
        if t.filled
    }
    best = max(scores.values(), default=0.0)
    likely = [t for t in scores if survey.told[t] or survey.hint(t) == "gloss" or scores[t] > max(_GLOSSY, best - 0.12)]
    likely.sort(key=lambda tier: survey.hint(tier) != "gloss")
    likely += [t for t in tiers if not t.filled and survey.hint(t) == "gloss"]
    fitting = [
        t
        for t in likely
        if not survey.gloss_language
        or survey.told[t]
        or language_tags.primary(language_of(t)) in ("", survey.gloss_language)
    ]
    declared = [t for t in fitting if survey.gloss_language and language_of(t)]
    fitting = declared or fitting
    most = max((len(t.filled) for t in fitting), default=0)
    enough = most if all(map(language_of, fitting)) else 0.7 * most
    chosen = next((t for t in fitting if len(t.filled) >= enough), None)
    if chosen and not survey.hint(chosen):
        rivals = [t for t in fitting if t is not chosen and not survey.of(t).shares_labels(survey.of(chosen))]
        if rivals:
            survey.doubt("gloss", [chosen, *rivals])
    if not likely and alone:
        unnamed = [t for t in tiers if not t.filled and not survey.hint(t)]
        chosen = next(iter(unnamed), None)
        if len(unnamed) > 1:
            survey.doubt("gloss", unnamed)
    return chosen, [t for t in likely if t is not chosen and t.filled]
