"""Check the finished pages, since Sphinx passes raw HTML and remote pictures without a word."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup


def faults(site: Path) -> Iterator[str]:
    """Each link that leads nowhere, and each thing that a page would fetch from a network."""
    paths = (path for path in site.rglob("*.html") if "_static" not in path.relative_to(site).parts)
    pages = {path.resolve(): BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}
    anchors = {path: {tag["id"] for tag in page.find_all(id=True)} for path, page in pages.items()}
    for path, page in pages.items():
        name = path.relative_to(site.resolve()).as_posix()
        for tag in [*page.find_all(href=True), *page.find_all(src=True)]:
            address = str(tag.get("href") or tag.get("src") or "")
            url = urlsplit(address)
            if url.scheme or url.netloc:
                if tag.name != "a" and url.scheme != "data":
                    yield f"{name}: would load {address} from a network"
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            anchor = unquote(url.fragment)
            if not target.is_file() or (anchor and anchor not in anchors.get(target, {anchor})):
                yield f"{name}: broken link to {address}"
