"""Keeping the folders of the user's computer out of what is made to be published."""

import re
from urllib.parse import unquote

from igtassist.igt.model import Text

_WEB = re.compile(r"(?i)https?://")
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
# A folder's name may have spaces in it. It ends at a file's suffix, so that the words after a path are no part of it.
_NAME = r'(?!\s)(?:(?!\.\w{2,4}[^\w\\/])[^\\/\n\t:"<>|?*]){1,255}'
_FILE = rf"(?={_NAME}\.\w{{2,4}}\b)"
# Linguists use slashes and backslashes too, as in /ta:/ and father\PL, so a path must begin as only paths do.
_FOLDERS = re.compile(
    rf"""(?<![\w/\\.~-])(?:
        (?i:file):(?=[/\\.])[/\\]*(?:[A-Za-z][:|][/\\]+)?(?:{_NAME}[/\\]+)*
        | (?:(?:\\\\\?\\|/)?[A-Za-z]:|\\\\[\w.$-]+|\.\.)\\+(?:{_NAME}\\+)+
        | (?:/?[A-Za-z]:)?/(?:Users|home|Volumes|media|mnt)/(?:{_NAME}/)+
        | (?:/?[A-Za-z]:|~|(?:\.\./)*\.\.)[/\\](?:{_NAME}/)*{_FILE}
        | (?<!:)/(?:[\w.-]+/){{2,}}(?=[\w-]+\.[A-Za-z])
    )""",
    re.VERBOSE,
)


def is_on_the_web(link: str) -> bool:
    return bool(_WEB.match(link))


def file_name(link: str) -> str:
    """The last part of a path or an address."""
    return re.split(r"[/\\]", unquote(link).rstrip("/\\"))[-1]


def public_link(link: str) -> str:
    """A recording's web address, without a name and password to log in with, or else the name of its file."""
    link = link.strip()
    return _LOGIN.sub("", link, count=1) if is_on_the_web(link) else file_name(link.removeprefix("file:"))


def public_links(text: Text) -> list[str]:
    """One for each of its recordings. Of two links to the same one, a web address is the more useful."""
    links = []
    for link in text.media:
        other = text.nearby_media.get(link, "")
        links.append(public_link(other if is_on_the_web(other) else link))
    return [link for link in links if link]


def without_folders(text: str) -> str:
    """A note or a field, with only the file's name left of each path in it."""
    return _FOLDERS.sub("", text) if "/" in text or "\\" in text else text
