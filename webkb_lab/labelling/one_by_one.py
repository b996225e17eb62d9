"""Labelling page by page, with all that is decided kept in a manifest."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from webkb_lab.base.errors import InputError
from webkb_lab.base.files import PathLike, check_extension, check_output
from webkb_lab.base.outputs import Kind
from webkb_lab.base.tables import TABLE_FORMATS, save_table
from webkb_lab.corpus.extract import extract_main
from webkb_lab.corpus.formats.manifest import listed
from webkb_lab.corpus.label_names import codes_of, joined
from webkb_lab.corpus.table import COLUMNS
from webkb_lab.evaluation.intervals import exact_interval
from webkb_lab.labelling.label_file import LabelFile
from webkb_lab.labelling.suggestions import TYPICAL_FIRST, Chooser, set_aside
from webkb_lab.models.best.heap import MOST_LABELS, guessed
from webkb_lab.models.model import train

# Chosen pages are the hard ones, so only pages drawn at random can measure accuracy.
CHECK_EVERY = 4
LEAST_CHECKS = 5


class Estimate(NamedTuple):
    """With a 95% interval, which rests on so many `pages` that were drawn at random."""

    accuracy: float
    low: float
    high: float
    pages: int


class Labelling:
    """`row` is the page to label now, or None when none is left. `guess` is the class expected.

    The manifest's labels count before the corpus's own.
    """

    def __init__(self, corpus: pd.DataFrame, manifest: PathLike, seed: int = 1) -> None:
        self.corpus, self.manifest, self.seed = corpus.reset_index(drop=True), manifest, seed
        self._is_aside = set_aside(self.corpus) != ""
        self._read()
        self._chooser = Chooser(self.corpus, seed)
        self._done: list[tuple[int, bool]] = []
        self._advance()

    def label(self, name: str) -> None:
        if not (tidy := listed("", "", " ".join(name.split())).label):
            raise InputError("the class has no name; type one")
        same = {known.casefold(): known for known in self.classes}
        self._decide({"label": joined(same.get(one.casefold(), one) for one in codes_of(tidy))})

    def agree(self) -> None:
        if not self.guess:
            raise InputError("the model has no guess for this page; choose its class")
        self.label(self.guess)

    def skip(self) -> None:
        self._decide({"skipped": "yes"})

    def undo(self) -> None:
        if not self._done:
            raise InputError("there is nothing to undo; change earlier labels in the file")
        row, is_check = self._done[-1]
        self._save(row, {"label": "", "skipped": "", "drawn": "random" * is_check})
        self._show(*self._done.pop())

    def page(self) -> pd.Series | None:
        """The page to label now, with its headline and main text."""
        if self.row is None:
            return None
        return extract_main(self.corpus.loc[[self.row], COLUMNS]).iloc[0].fillna("")

    def estimate(self) -> Estimate | None:
        """The accuracy of `spreadsheet` on the pages without a label, once that can be told.

        Each page that was drawn at random is judged by all the other labels. The judge is the
        heap's ridge regression: it is about as often right as the model, and takes one step.
        """
        is_left, rows = self.labels.isna().to_numpy(), np.flatnonzero(self.labels.notna())
        rows = rows[np.argsort(~self._is_random[rows], kind="stable")][:MOST_LABELS]
        is_test = self._is_random[rows]
        count = int(is_test.sum())
        if len(self.classes) < 2 or count < LEAST_CHECKS or not is_left.any():
            return None
        labels = self.labels.to_numpy(object)[rows]
        guesses, leads = guessed(labels, self._chooser.heap.left_out_scores(rows, labels))
        right, own_leads = guesses == labels, leads[:, None]
        share = right[is_test].mean()
        if right.any() and not right.all():
            # Hard pages have been labelled since, so those that are left are easier. Their leads
            # say by how much (a regression estimator, as in surveys).
            chance = LogisticRegression(C=100).fit(own_leads, right).predict_proba
            share += chance(self._leads[is_left, None])[:, 1].mean()
            share -= chance(own_leads[is_test])[:, 1].mean()
        share = float(np.clip(share, 0, 1))
        return Estimate(share, *exact_interval(share, count), count)

    def spreadsheet(self) -> pd.DataFrame:
        """Every page, with the label that it was given or else the one that the model predicts."""
        self._read()
        pages = self.corpus.drop(columns="topic", errors="ignore").assign(label=self.labels)
        return train(pages, seed=self.seed).predict(pages, details=True).round(4)

    def save_spreadsheet(self, path: PathLike, source: PathLike | None = None) -> pd.DataFrame:
        check_extension(path, TABLE_FORMATS)
        check_output(path, self.manifest, source, kind=Kind.PREDICTIONS)
        save_table(table := self.spreadsheet(), path)
        return table

    def _decide(self, cells: dict[str, str]) -> None:
        if self.row is None:
            raise InputError("no page is left to label")
        self._save(self.row, cells | {"drawn": "random" if self.is_check else "suggested"})
        self._done.append((self.row, self.is_check))
        self._advance()

    def _save(self, row: int, cells: dict[str, str]) -> None:
        # It is read anew, because it may have been edited meanwhile.
        file = LabelFile(self.manifest, self.corpus)
        file.update({row: cells})
        self._read(file)

    def _read(self, file: LabelFile | None = None) -> None:
        file = file or LabelFile(self.manifest, self.corpus)
        self.labels = file.column("label").fillna(self.corpus["label"])
        self.skipped = file.column("skipped").notna().to_numpy()
        self._is_random = file.column("drawn").isin(["random"]).to_numpy()
        order = pd.Series(file.places, dtype=float).sort_values(kind="stable", na_position="first")
        codes = (code for label in self.labels[order.index].dropna() for code in codes_of(label))
        self.classes = list(dict.fromkeys(codes))
        is_waiting = self._is_random & self.labels.isna().to_numpy() & ~self.skipped
        self._waiting = order.index[is_waiting[order.index]].tolist()

    def _advance(self) -> None:
        """A random draw is from all pages, walls too, or it would be no sample of the corpus."""
        passed = self.skipped | self._is_aside
        count, left = self.labels.count(), np.flatnonzero(self.labels.isna() & ~self.skipped)
        is_due = count >= TYPICAL_FIRST and count % CHECK_EVERY == 0 and len(self.classes) > 1
        if self._waiting:
            self._show(self._waiting[0], True)
        elif is_due and not passed[left].all():
            self._show(int(np.random.default_rng([self.seed, len(left)]).choice(left)), True)
        else:
            rows = self._chooser.next_pages(self.labels, 1, passed)
            self._show(rows[0] if rows else None, False)

    def _show(self, row: int | None, is_check: bool) -> None:
        self.row, self.guess = row, ""
        self.is_check = is_check
        if len(self.classes) > 1:
            guesses, self._leads = self._chooser.guesses(self.labels)
            self.guess = "" if row is None else str(guesses[row])
