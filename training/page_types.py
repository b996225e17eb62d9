"""Rebuild the model `page-types` from maintext: `python -m training.page_types`."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

import webkb_lab as lab
from training.corpora import corpus_file
from webkb_lab.corpus.select import sites_of
from webkb_lab.models.answers import Verdicts, verdicts_of
from webkb_lab.models.calibration import calibrate
from webkb_lab.models.folds import Kinship
from webkb_lab.models.ready import PAGE_TYPES, PAGE_TYPES_FILE

SEED = 1


def recipe() -> Pipeline:
    """`best`, made small. Half of maintext is articles, and other people's pages need not be."""
    return lab.make_model("best").set_params(classify__max_features=40_000, classify__balance=0.1)


def trained(pages: pd.DataFrame) -> lab.Model:
    """Its confidence is for an even mix of the kinds, where an `article` is more often wrong."""
    model = lab.train(pages, recipe(), links=False, seed=SEED)
    usual = int(pages["label"].value_counts().median())
    even = lab.select(pages, per_class=usual, seed=SEED)
    kin, sites = Kinship.of(even), sites_of(pages)

    def held_out(train: np.ndarray, test: np.ndarray) -> Verdicts:
        unseen = set(kin.sites[test]) - set(kin.sites[train])
        others = pages[~np.isin(sites, list(unseen)) & ~pages["page"].isin(even["page"][test])]
        return verdicts_of(recipe().fit(others, others["label"]), even.iloc[test])

    calibration = calibrate(held_out, kin, SEED)._replace(sites=model.calibration.sites)
    # The benchmark's labels are not the user's, so they do not stand in a workbook.
    return replace(model, name=PAGE_TYPES, calibration=calibration, names=None, labels=None)


if __name__ == "__main__":
    maintext = corpus_file("maintext.tar.xz")
    trained(lab.load(maintext, links=False)).save(PAGE_TYPES_FILE)
    print(f"{PAGE_TYPES_FILE.name}: {PAGE_TYPES_FILE.stat().st_size / 1e6:.2f} MB")
