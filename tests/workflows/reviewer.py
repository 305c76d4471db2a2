"""One sitting on a FLEx backup, through the calls that the review screen makes."""

from itertools import cycle
from unittest import mock

from igtassist.app.review import api
from igtassist.app.workspace import Workspace
from igtassist.models.settings import silent
from igtassist.workflows.review.sitting import Sitting


class Reviewer:
    """As a context manager it ends the sitting, which writes the new backup."""

    def __init__(self, path, **given):
        self.workspace = Workspace()
        self.workspace.choose([path], {"engine": "lookup"} | given)
        with mock.patch.object(Sitting, "start"):
            self.workspace.review(silent)
        self.sitting = self.workspace.sitting
        self.sitting.ranking.rank(list(self.sitting.ranking.backlog))
        self.notices, self.output = " ".join(self.sitting.notices), self.sitting.backups[0].output

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.workspace.close()
        assert error[0] or not self.workspace.troubles, self.workspace.troubles

    def ask(self, name, **request):
        with mock.patch("igtassist.workflows.review.sitting._WORTH_WAITING", 0):
            return api.answer(self.sitting, name, request)

    def spot(self, form, nth=0):
        """That of a word that waits for review or, if there is none, of any."""
        rows = self.sitting.board.rows
        spots = [[n, i] for n, row in enumerate(rows) for i, word in enumerate(row.source.words) if word.form == form]
        return ([[n, i] for n, i in spots if i in rows[n].offers] or spots)[nth]

    def try_typing(self, spot, morphs, gloss, *cells):
        """Returns why it was refused, if it was."""
        typed = {"morphs": morphs, "gloss": gloss, "cells": cells}
        return self.ask("accept", words=[{"spot": spot, "typed": typed}]).get("error")

    def type(self, form, morphs, gloss, *cells, nth=0):
        assert not (error := self.try_typing(self.spot(form, nth), morphs, gloss, *cells)), error

    def gloss_everything(self):
        """Each open word gets its best offer. Every third, and each that has none, gets a morpheme of its own."""
        for turn, number, index in self._open_words():
            detail = self.ask("detail", spot=[number, index])
            shown, form = detail["shown"], detail["word"]["form"]
            if turn and shown["gloss"] and "***" not in shown["gloss"]:
                word = {"spot": [number, index], "lines": [shown["morphs"], shown["gloss"]]}
                assert "error" not in self.ask("accept", words=[word])
            else:
                assert not self.try_typing([number, index], form.lower().replace("-", ""), f"thing{number % 3}")

    def _open_words(self):
        spots = [(number, index) for number, row in enumerate(self.sitting.board.rows) for index in row.open]
        return [(turn, *spot) for turn, spot in zip(cycle(range(3)), spots)]

    def new_morphemes(self):
        return {(its["morph"], its["gloss"]): its for its in self.ask("morphemes")["morphemes"]}

    def make_entries(self, **ways):
        """Each new morpheme gets its first option, or the first of the way that is named for its gloss."""
        choices = [
            its | next(option for option in its["options"] if ways.get(its["gloss"]) in (None, option["way"]))
            for its in self.new_morphemes().values()
        ]
        self.ask("entries", choices=choices)
