"""What the page has chosen to publish or to copy."""

import glob

from igtassist.app.review.views import Json
from igtassist.workflows.conversion import Conversion
from igtassist.workflows.publishing.choice import Choice, lines_named


def choice_of(request: Json) -> Choice:
    sentences, text = (str(request.get(name, "")).strip() for name in ("sentences", "text"))
    return Choice(
        sentences=[sentences] if sentences else [],
        texts=[glob.escape(text)] if text else [],
        lines=lines_named(map(str, request.get("lines", ()))),
        reviewed_only=bool(request.get("reviewedOnly")),
    )


def publishing_of(request: Json) -> Conversion:
    """The whole project goes into one document, website or dataset."""
    title, has_sound = str(request.get("title", "")).strip(), bool(request.get("sound", True))
    return Conversion(str(request["to"]), join=True, choice=choice_of(request), title=title, sound=has_sound)
