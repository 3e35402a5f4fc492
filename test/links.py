"""Each relative link in the pages leads to a file, and to a heading if it names one."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*ROOT.glob("*.md"), *(page for top in ("docs", "benchmarks", "test") for page in (ROOT / top).rglob("*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def is_sound(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def main():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(((?!https?:)[^)\s]+)\)", page.read_text())]
    broken = [f"{page.relative_to(ROOT)}: {link}" for page, link in links if not is_sound(page, link)]
    print("\n".join([*broken, f"{len(links)} links"]))
    return 1 if broken or not links else 0


if __name__ == "__main__":
    sys.exit(main())
