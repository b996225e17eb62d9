"""Rebuild the model `page-types` from maintext: `python -m training.page_types`."""

import codecs
import re
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

import webkb_lab as lab
from training.corpora import corpus_file
from webkb_lab.corpus.select import sites_of
from webkb_lab.models.answers import Verdicts, verdicts_of
from webkb_lab.models.calibration import calibrate, fitted_curve
from webkb_lab.models.folds import Kinship
from webkb_lab.models.ready import PAGE_TYPES, PAGE_TYPES_FILE

SEED = 1
_TEXT = re.compile(r"(<script.*?</script>|<[^<>]*>|&\w+;)|[^<&]+", re.DOTALL)


def recipe() -> Pipeline:
    """`best`, made small. Half of maintext is articles, and other people's pages need not be."""
    return lab.make_model("best").set_params(classify__max_features=40_000, classify__balance=0.1)


def in_no_language(pages: pd.DataFrame) -> pd.DataFrame:
    """With all words of text and path unknown, as if translated, and the markup as it is."""

    def shifted(found: re.Match[str]) -> str:
        return found[1] or codecs.encode(found[0], "rot13")

    html = (_TEXT.sub(shifted, source) for source in pages["html"])
    urls = (re.sub(r"(^\w+://[^/]*)|[^/]+", shifted, url) for url in pages["url"])
    return pages.assign(html=list(html), url=list(urls))


def trained(pages: pd.DataFrame) -> lab.Model:
    """Its confidence is for an even mix of the kinds, where an `article` is more often wrong."""
    model = lab.train(pages, recipe(), links=False, seed=SEED)
    usual = int(pages["label"].value_counts().median())
    even = lab.select(pages, per_class=usual, seed=SEED)
    kin, sites, foreign = Kinship.of(even), sites_of(pages), in_no_language(even)
    tried: list[tuple[np.ndarray, np.ndarray]] = []

    def held_out(train: np.ndarray, test: np.ndarray) -> Verdicts:
        unseen = set(kin.sites[test]) - set(kin.sites[train])
        others = pages[~np.isin(sites, list(unseen)) & ~pages["page"].isin(even["page"][test])]
        fitted = recipe().fit(others, others["label"])
        strange = verdicts_of(fitted, foreign.iloc[test])
        is_right = strange.own(strange.labels) == kin.labels[test]
        tried.append((strange.own(strange.margins), is_right))
        return verdicts_of(fitted, even.iloc[test])

    calibration = calibrate(held_out, kin, SEED)._replace(sites=model.calibration.sites)
    curve = fitted_curve(*map(np.concatenate, zip(*tried, strict=True)))
    calibration = calibration._replace(of_strangers=curve)
    # The benchmark's labels are not the user's, so they do not stand in a workbook.
    return replace(model, name=PAGE_TYPES, calibration=calibration, names=None, labels=None)


if __name__ == "__main__":
    maintext = corpus_file("maintext.tar.xz")
    trained(lab.load(maintext, links=False)).save(PAGE_TYPES_FILE)
    print(f"{PAGE_TYPES_FILE.name}: {PAGE_TYPES_FILE.stat().st_size / 1e6:.2f} MB")
