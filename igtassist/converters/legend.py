"""What a file that we write anew says about its tiers or markers, so that their roles need not be guessed."""

from contextlib import suppress
from dataclasses import replace

import msgspec

from igtassist.converters.document import ReadOptions


class Legend(msgspec.Struct, omit_defaults=True):
    roles: dict[str, str] = {}  # by name; a translation's and a further gloss's have their language
    language: str = ""
    glosses: str = ""

    @classmethod
    def of(cls, text: str, options: ReadOptions) -> "Legend":
        """What the user says comes first."""
        with suppress(msgspec.DecodeError):
            found = msgspec.json.decode(text, type=cls)
            is_overruled = options.tiers or options.gloss_language not in ("", found.glosses)
            return cls({}, found.language) if is_overruled else found
        return cls()

    def __str__(self) -> str:
        return msgspec.json.encode(self).decode()

    def applied_to(self, options: ReadOptions) -> ReadOptions:
        return replace(options, pinned={**self.roles, **options.pinned})
