"""Another spelling of a word or a morpheme, on each line that spells it."""

from collections.abc import Mapping, Sequence

from igtassist.igt import leipzig, slots
from igtassist.igt.model import Morpheme, Word
from igtassist.igt.spelling import lower, nfc, peel, with_case_of
from igtassist.workflows.revising.matching import is_morph, is_spelled


def respelled(word: Word, typed_old: str, typed_new: str, *, is_first: bool) -> Word | None:
    """None if the word does not have the old spelling. An affix may be typed with its mark.

    A word that `is_first` in its sentence may have a capital which was not typed.
    """
    old, new = leipzig.unmark(typed_old)[1], leipzig.unmark(typed_new)[1]
    forms = {
        index: with_case_of(morpheme.form, old, new)
        for index, morpheme in enumerate(word.morphemes)
        if is_spelled(morpheme.form, old, is_first=is_first and index == 0) and is_morph(morpheme, typed_old)
    }

    def spelled(token: str) -> str:
        if is_spelled(token, typed_old, is_first=is_first):
            return with_case_of(token, typed_old, typed_new)
        before, letters, after = peel(token)
        if is_spelled(letters, typed_old, is_first=is_first):
            return before + with_case_of(letters, old, new) + after
        return before + _with_morphs(letters, word.morphemes, forms) + after if forms else token

    form, corrected = spelled(word.form), spelled(word.corrected)
    if not forms and (form, corrected) == (word.form, word.corrected):
        return None
    result = slots.copy(word)
    result.form, result.corrected = form, corrected
    for index, own in forms.items():
        morpheme = result.morphemes[index]
        morpheme.form = own
        if nfc(leipzig.bare(morpheme.citation)) == old:
            morpheme.citation = nfc(morpheme.citation).replace(old, new, 1)
    return result


def _with_morphs(letters: str, morphemes: Sequence[Morpheme], forms: Mapping[int, str]) -> str:
    """A word's letters with some morphs respelled, where it is plain which letters are theirs."""
    letters, old = nfc(letters), [nfc(morpheme.form) for morpheme in morphemes]
    for index in sorted(forms, reverse=True):
        before, after = "".join(old[:index]), "".join(old[index + 1 :])
        if lower(letters).startswith(lower(before + old[index])):
            start = len(before)
        elif lower(letters).endswith(lower(old[index] + after)):
            start = len(letters) - len(old[index] + after)
        else:
            continue
        end = start + len(old[index])
        letters = letters[:start] + with_case_of(letters[start:end], old[index], forms[index]) + letters[end:]
        old[index] = forms[index]
    return letters
