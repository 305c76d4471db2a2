"""Write the manual as web pages, since few users have a program that shows Markdown.

python scripts/build_manual.py FOLDER

It needs markdown-it-py, which comes with igtassist.
"""

import re
import shutil
import sys
from html import escape
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parent.parent
START = "Manual.html"  # what the README says to those who have the download
START_SECTIONS = ("The manual", "Limits")
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 1.05rem/1.55 system-ui, sans-serif; max-width: 52rem; margin: 1rem auto 4rem; padding: 0 1rem }}
img {{ max-width: 100%; border: 1px solid #ccc }}
table {{ border-collapse: collapse }}
th, td {{ padding: .3rem .6rem; border: 1px solid #ccc; text-align: left; vertical-align: top }}
pre {{ padding: .7rem; background: #f4f4f4; white-space: pre-wrap }}
</style>
<nav><a href="{start}#the-manual">All pages of the manual</a></nav>
<main>
{body}</main>
</html>
"""


def anchor(heading: str) -> str:
    """As GitHub makes it, so that the same links work in both places."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def web_name(link: str) -> str:
    return re.sub(r"\.md(?=#|$)", ".html", link.replace("README.md", START))


def text_of(source: Path) -> str:
    text = source.read_text("utf-8")
    if source.name != "README.md":
        return text
    opening, *sections = text.split("\n## ")
    by_heading = {section.partition("\n")[0]: section for section in sections}
    without_picture = opening.partition("\n![")[0]
    return "\n## ".join([without_picture, *(by_heading[heading] for heading in START_SECTIONS)])


def rendered(source: Path) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(text_of(source))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", anchor(following.content))
    for link in (child for token in tokens for child in token.children or () if child.type == "link_open"):
        if ":" not in (target := str(link.attrs["href"])):
            link.attrSet("href", web_name(target))
    start = START if source.parent == ROOT else f"../{START}"
    body = markdown.renderer.render(tokens, markdown.options, {})
    return PAGE.format(title=escape(tokens[1].content), start=start, body=body)


def add_manual(folder: Path) -> None:
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("*.md"), dirs_exist_ok=True)
    for source in (ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")):
        (folder / web_name(source.relative_to(ROOT).as_posix())).write_text(rendered(source), "utf-8")


if __name__ == "__main__":
    add_manual(Path(sys.argv[1]))
