"""How the words of a text settle each other's new roots."""

from igtassist.models.examples import Part, Prediction
from igtassist.models.ranking.agreement import Agreement, Ballot, Claim
from igtassist.models.ranking.reading import Recurrence


def ballot(sentence, letters, **odds):
    claims = [Claim(share, letters[:3], gloss, gloss, gloss) for gloss, share in odds.items()]
    return Ballot(sentence, letters, claims, [Prediction((Part("", c.gloss),), c.odds) for c in claims])


def winners(agreement, *ballots):
    return [(ranked[0].parse[0].gloss, ranked[0].confidence) for ranked in agreement.settle(ballots)]


def test_another_form_of_a_root_lends_its_gloss_until_the_linguist_glosses_it():
    torn, clear = ballot(0, "tokuna", run=0.5, dog=0.4), ballot(1, "toku", dog=0.9, bark=0.1)
    agreement = Agreement([torn, clear], Recurrence([], []))
    assert winners(agreement, torn) == [("dog", 0.5)]
    assert winners(agreement, clear) == [("dog", 0.9)]
    agreement.overrule(["toku"])
    assert winners(agreement, torn) == [("run", 0.5)]


def test_two_roots_do_not_take_one_word_of_the_translation():
    torn, clear = ballot(0, "wenna", dog=0.5, see=0.4), ballot(0, "toku", dog=0.95, see=0.05)
    assert [gloss for gloss, _ in winners(Agreement([torn, clear], Recurrence([], [])), torn, clear)] == ["see", "dog"]
