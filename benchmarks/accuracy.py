"""The accuracy of `best` on the real corpora.

Its design was chosen on the errors of a fixed third of each corpus (under `by-university`, of two
universities), so the remainder's score is given beside the whole.
"""

import sys
import warnings
from functools import cache
from zlib import crc32

import pandas as pd

import webkb_lab as lab
from training.corpora import corpus_file

WEBKB_4 = ["course", "faculty", "project", "student"]
DESIGN_UNIVERSITIES = ["cornell", "texas"]
TASKS = [
    ("webkb-600", None, "cv"),
    ("webkb", WEBKB_4, "cv"),
    ("webkb", WEBKB_4, "by-university"),
    ("webkb", None, "cv"),
    ("webkb", None, "by-university"),
    ("modern.tar.xz", None, "by-site"),
]


@cache
def corpus(name: str) -> pd.DataFrame:
    return lab.load(corpus_file(name) if "." in name else name)


def is_design_page(pages: pd.DataFrame, protocol: str) -> pd.Series:
    if protocol == "by-university":
        return pages["university"].isin(DESIGN_UNIVERSITIES)
    return pages["page"].map(lambda name: crc32(name.encode()) % 3 == 0)


def scores(name: str, classes: list[str] | None, protocol: str) -> dict[str, object]:
    pages = corpus(name)
    result = lab.evaluate(pages, "best", protocol, classes=classes)
    rest = result.predictions[
        ~result.predictions["page"].isin(pages["page"][is_design_page(pages, protocol)])
    ]
    return {
        "whole": result.accuracy,
        "low": result.interval[0],
        "high": result.interval[1],
        "remainder": (rest["label"] == rest["predicted"]).mean(),
        "no_links": lab.evaluate(pages, "best", protocol, classes=classes, links=False).accuracy,
        "macro_f1": result.macro_f1,
    }


def hierarchy() -> None:
    """The design of the tree's model was chosen on a fixed third of the sites."""
    pages = lab.load(corpus_file("7sectors.tar.gz"), hierarchy=True)
    design = pages["page"][pages["site"].map(lambda site: crc32(str(site).encode()) % 3 == 0)]
    for links in (True, False):
        found = lab.evaluate(pages, protocol="by-site", hierarchy=True, links=links).predictions
        for part, rows in {"whole": found, "remainder": found[~found["page"].isin(design)]}.items():
            true, given = (rows[name].str.split("/") for name in ("label", "predicted"))
            paths, tops = (true == given).mean(), (true.str[0] == given.str[0]).mean()
            print(f"links={links} {part}: industries {paths:.1%}, sectors {tops:.1%}")


def main() -> None:
    """The argument `hierarchy` measures that instead, on unseen sites."""
    warnings.simplefilter("ignore", lab.LabWarning)
    if "hierarchy" in sys.argv[1:]:
        return hierarchy()
    rows = [
        {"corpus": name + "-4" * bool(classes), "protocol": protocol}
        | scores(name, classes, protocol)
        for name, classes, protocol in TASKS
    ]
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.2%}".format))


if __name__ == "__main__":
    main()
