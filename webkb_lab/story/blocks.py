"""A page's kept and dropped blocks, as HTML."""

import pandas as pd

from webkb_lab.base.templating import TEMPLATES
from webkb_lab.corpus.extract import extract_main
from webkb_lab.page.main.reading import page_blocks

_MOST_SHOWN = 2_000


def blocks_view(page: pd.DataFrame) -> str:
    """Of a one-row table. A run of dropped blocks is folded, so that the kept ones can be read."""
    found = extract_main(page).iloc[0]
    blocks = page_blocks(found["html"])
    shown = blocks[:_MOST_SHOWN]
    runs = [run for _, run in shown.groupby(shown["kept"].ne(shown["kept"].shift()).cumsum())]
    template = TEMPLATES.get_template("blocks.html.j2")
    return template.render(page=found, blocks=blocks, runs=runs, unshown=len(blocks) - len(shown))
