"""Rebuild the model `page-types` from maintext: `python -m training.page_types`."""

from dataclasses import replace

from sklearn.pipeline import Pipeline

import webkb_lab as lab
from benchmarks.corpora import corpus_file
from webkb_lab.models.ready import PAGE_TYPES, PAGE_TYPES_FILE

SEED = 1


def recipe() -> Pipeline:
    """`best`, made small. Half of maintext is articles, and other people's pages need not be."""
    return lab.make_model("best").set_params(classify__max_features=40_000, classify__balance=0.1)


if __name__ == "__main__":
    model = lab.train(corpus_file("maintext.tar.xz"), recipe(), links=False, seed=SEED)
    # The benchmark's labels are not the user's, so they do not stand in a workbook.
    replace(model, name=PAGE_TYPES, names=None, labels=None).save(PAGE_TYPES_FILE)
    print(f"{PAGE_TYPES_FILE.name}: {PAGE_TYPES_FILE.stat().st_size / 1e6:.2f} MB")
