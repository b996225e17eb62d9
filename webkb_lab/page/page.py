"""One page, parsed once. Everything that reads HTML asks a `Page` for one of its views."""

from functools import cached_property

from webkb_lab.base.errors import InputError
from webkb_lab.base.memory_cache import Memo, digest
from webkb_lab.base.urls import absolute
from webkb_lab.page.declared import Declared
from webkb_lab.page.decoding import MAX_PAGE_BYTES, TOO_LARGE, declared_encoding
from webkb_lab.page.main.markdown import Markdown
from webkb_lab.page.main.reading import Main, Reading
from webkb_lab.page.main.status import OK, may_be_no_content
from webkb_lab.page.parsing import parse
from webkb_lab.page.parts import Parts


class Dom:
    """A page's tree, which nobody changes, and the views that refer to its nodes."""

    def __init__(self, source: bytes) -> None:
        self.root, scripts = parse(source)
        self.declared = Declared(self.root, scripts)
        self.size = 40_000 + 10 * len(source)

    def parts(self) -> Parts:
        return Parts(self.root, self.declared)

    @cached_property
    def blocks(self) -> Reading:
        return Reading(self.root, self.declared)


# A tree takes ten times its source's memory, so only the latest are kept. Views that are plain
# text are kept for a whole corpus, for the later steps, folds and recipes that will ask.
DOMS: Memo[Dom] = Memo(lambda dom: dom.size, capacity=30_000_000)
PARTS: Memo[Parts] = Memo(lambda p: 3 * len(p.text) + 200 * len(p.links) + 900, 400_000_000)
_MAINS: Memo[Main] = Memo(lambda main: 500 + len(main.main_text), capacity=100_000_000)


class Page:
    """Its views are made when first asked for, and are shared by all pages with that source.

    Parameters
    ----------
    source : the HTML, as text or as UTF-8.
    url, name, headers : as in a corpus's columns `url`, `page` and `headers`.
    """

    def __init__(
        self, source: str | bytes, url: str = "", name: str = "", headers: str = ""
    ) -> None:
        self.url, self.name, self.headers = url, name, headers
        self.source = source.encode("utf-8", "replace") if isinstance(source, str) else source
        self.key = digest(self.source)
        if len(self.source) > MAX_PAGE_BYTES and len(self.html) > MAX_PAGE_BYTES:
            raise InputError(f"{name}: {TOO_LARGE}" if name else TOO_LARGE)

    @property
    def html(self) -> str:
        return self.source.decode()

    @property
    def dom(self) -> Dom:
        return DOMS.get(self.key, lambda: Dom(self.source))

    @property
    def text(self) -> str:
        """All its words, without markup."""
        parts = PARTS.peek(self.key)
        return parts.text if parts else self.dom.root.text

    @property
    def parts(self) -> Parts:
        return PARTS.get(self.key, lambda: self.dom.parts())

    @property
    def main(self) -> Main:
        return _MAINS.get((self.key, self.url), lambda: self.dom.blocks.main(self.url))

    @property
    def markdown(self) -> str:
        """The main text, with addresses made absolute by the page's own or its canonical one."""
        return str(Markdown(*self.dom.blocks.kept, self.base or self.dom.declared.address))

    @property
    def status(self) -> str:
        """That of `main`, which most pages are spared. A frameset does not show its text."""
        is_doubtful = may_be_no_content(self.text) or b"<noframes" in self.source.lower()
        return self.main.status if is_doubtful else OK

    @cached_property
    def encoding(self) -> str:
        """The one that it was sent in, which a browser uses for the queries of its links."""
        return declared_encoding(self.source[:4096].decode("latin-1"), self.headers)

    @property
    def base(self) -> str:
        """What its links are relative to."""
        parts = PARTS.peek(self.key)
        written = parts.base if parts else self.dom.declared.base
        return (written and absolute(self.url, written)) or self.url
