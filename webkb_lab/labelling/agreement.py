"""How far coders agree: Krippendorff's alpha, and the pages on which they differ."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from webkb_lab.base.errors import InputError, check_seed, counted, listing, warn
from webkb_lab.base.files import PathLike
from webkb_lab.base.sheets import cell_text
from webkb_lab.corpus.formats.codings import SHOWN, read_codings
from webkb_lab.corpus.formats.manifest import sound_labels
from webkb_lab.corpus.label_names import code_counts, joined, membership, tidy_label

_DRAWS = 2_000


@dataclass(frozen=True, repr=False)
class Agreement:
    """Made by `agreement`.

    Attributes
    ----------
    alpha : 1 if the coders always agree, and 0 if no more than by chance.
    interval : its 95% interval, by a bootstrap over the pages.
    per_class : each `label`'s `alpha`, `low` and `high`, and to how many `pages` someone gave it.
    pages : how many pages have the labels of two coders or more. Only those count in alpha.
    codings : a row a page, a column a coder, and in `label` what they all said, if they agree.
        If they wrote notes, `note` has them all.
    """

    alpha: float
    interval: tuple[float, float]
    per_class: pd.DataFrame
    pages: int
    coders: list[str]
    codings: pd.DataFrame

    @property
    def disagreements(self) -> pd.DataFrame:
        """The pages on which they differ, with an empty `label` to settle each in."""
        differ = self.codings[self.coders].nunique(axis=1) > 1
        return self.codings[differ].reset_index(drop=True)

    def labels(self, settled: pd.DataFrame | PathLike | None = None) -> pd.DataFrame:
        """One `label` a page: the `settled` one, or else the one that its coders agree on."""
        table = self.codings.drop(columns=self.coders)
        if settled is not None:
            given = settled if isinstance(settled, pd.DataFrame) else read_codings([Path(settled)])
            given = _tidy(given.assign(coder="settled"))
            table = _with_notes_of(given, table) if "note" in given else table
            given = given.dropna(subset="label")
            if strays := sorted(set(given["page"]) - set(table["page"])):
                raise InputError(f"no coder has these settled pages: {listing(strays, 3)}")
            self._check_settled(code_counts(given["label"]).index)
            own = table["page"].map(given.set_index("page")["label"])
            table = table.assign(label=own.where(own.notna(), table["label"]))
        is_open = table["label"].isna() & table["page"].isin(self.disagreements["page"])
        if left := table["page"][is_open].tolist():
            warn(f"pages that are not settled have no label: {listing(left, 3)}")
        return table

    def _check_settled(self, codes: Iterable[str]) -> None:
        given = {code.casefold() for code in code_counts(self.codings[self.coders].stack()).index}
        new = [code for code in codes if code.casefold() not in given]
        if names := [code for code in new if f"by {code}".lower() in map(str.lower, self.coders)]:
            raise InputError(
                f"a settled label is a coder's name ({listing(names)}); write the label"
            )
        if new:
            warn(f"these settled labels are classes that no coder gave: {listing(new)}")

    def to_dict(self) -> dict[str, object]:
        per_class = self.per_class.astype(object).where(self.per_class.notna(), None)
        return {
            "alpha": self.alpha,
            "interval": list(self.interval),
            "pages": self.pages,
            "coders": self.coders,
            "disagreements": len(self.disagreements),
            "per_class": per_class.to_dict("records"),
        }

    def __repr__(self) -> str:
        return (
            f"Krippendorff's alpha is {self.alpha:.3f} (95% interval {self.interval[0]:.3f} to "
            f"{self.interval[1]:.3f}), for {len(self.coders)} coders. They differ on "
            f"{len(self.disagreements):,} of the {counted(self.pages, 'page')} that two or more "
            f"labelled.\n\n{self.per_class.to_string(index=False, float_format='{:.3f}'.format)}"
        )


def agreement(table: pd.DataFrame | PathLike | Sequence[PathLike], seed: int = 1) -> Agreement:
    """From a table of `page`, `coder` and `label`, or from files of labels.

    A file without the column `coder` is one coder's. Any label may be missing. With several labels
    a page, two coders differ by the number of labels that only one of them gave.
    """
    check_seed(seed)
    if not isinstance(table, pd.DataFrame):
        paths = [table] if isinstance(table, str | os.PathLike) else table
        table = read_codings(list(map(Path, paths)))
    rows = _tidy(table)
    given = rows.dropna(subset="label")
    paired = given[given["page"].duplicated(keep=False)]
    if paired.empty:
        raise InputError(
            "no page has labels from two coders; give a file for each coder or a column `coder`, "
            "and name the pages alike in all"
        )
    classes, has = membership(paired["label"])
    if has.all():
        raise InputError("all the labels are the same, so agreement cannot be told from chance")
    votes = pd.DataFrame(has).assign(coders=True).groupby(paired["page"].to_numpy()).sum()
    alphas = _alphas(votes.to_numpy(), seed, 1 if has.sum(axis=1).max() > 1 else 2)
    per_class = pd.DataFrame(alphas[:-1], columns=["alpha", "low", "high"])
    per_class.insert(0, "label", classes)
    per_class["pages"] = (votes.to_numpy()[:, :-1] > 0).sum(axis=0)
    alpha, low, high = alphas[-1].tolist()
    return Agreement(alpha, (low, high), per_class, len(votes), *_side_by_side(rows))


def _tidy(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each page and coder, with the labels in their usual spellings."""
    if lacking := [name for name in ("page", "coder", "label") if name not in table]:
        raise InputError(f"the table needs page, coder and label, and lacks {listing(lacking)}")

    def text_of(cell: object) -> str:
        if isinstance(cell, list):
            return joined(map(str, cell))
        return "" if pd.isna(cell) else cell_text(cell).strip()

    rows = table.filter(["page", "coder", "label", "note", *SHOWN]).astype(object).map(text_of)
    rows = rows[(rows["page"] != "") | (rows["label"] != "")]
    is_lost = (rows[["page", "coder"]] == "").any(axis=1) & (rows["label"] != "")
    lacks = ("no coder for " + rows["page"]).where(
        rows["page"] != "", "no page by " + rows["coder"]
    )
    if lost := lacks[is_lost].tolist():
        raise InputError(
            f"a label has no page or no coder ({listing(lost, 3)}); give both in each row"
        )
    places = [f"{coder}'s row for {page}" for page, coder in rows[["page", "coder"]].to_numpy()]
    rows["label"] = sound_labels(list(map(tidy_label, rows["label"])), places, "the table")
    rows = rows.mask(rows == "").drop_duplicates(["page", "coder", "label"])
    twice = rows.dropna(subset="label").loc[lambda own: own.duplicated(["page", "coder"])]
    if len(twice):
        raise InputError(
            f"{twice['coder'].iloc[0]} has two rows with different labels for "
            f"{twice['page'].iloc[0]}; keep one, and part several labels by ;"
        )
    return rows


def _with_notes_of(settled: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """The coders' notes, and then each line that was added to them."""
    both = pd.concat([table, settled]).dropna(subset="note").astype(object)
    notes = both.groupby("page")["note"].agg(
        lambda own: "\n".join(dict.fromkeys("\n".join(own).splitlines()))
    )
    return table.assign(note=table["page"].map(notes)) if len(notes) else table


def _side_by_side(rows: pd.DataFrame) -> tuple[list[str], pd.DataFrame]:
    given = rows.dropna(subset="label")
    labels = given.pivot(index="page", columns="coder", values="label")[given["coder"].unique()]
    # A coder's name must not pass for a column of the labels file.
    labels = labels.rename(columns=lambda name: f"by {name}").rename_axis(columns=None)
    about = rows.drop(columns=["coder", "label"]).groupby("page", sort=False).first()
    if "note" in rows:
        noted = rows.dropna(subset="note").astype(object)
        about["note"] = (
            (noted["coder"] + ": " + noted["note"]).groupby(noted["page"]).agg("\n".join)
        )
    agreed = given.groupby("page")["label"].first().where(labels.nunique(axis=1) == 1)
    table = about.dropna(axis=1, how="all").join([labels, agreed]).reset_index()
    return list(labels), table


def _alphas(votes: np.ndarray, seed: int, codes_a_slip: int) -> np.ndarray:
    """Alpha and its interval for each class, and then for all.

    A row of `votes` has how many coders gave a page each class, and last how many labelled it.
    """
    kinds, counts = np.unique(votes, axis=0, return_counts=True)
    yes, coders, random = kinds[:, :-1], kinds[:, -1:], np.random.default_rng(seed)
    # The first row weighs the pages as they are, and the others are the Bayesian bootstrap's.
    weights = np.vstack([counts, random.gamma(counts, size=(_DRAWS, len(counts)))])
    said, total = weights @ yes, weights @ coders
    observed, expected = (
        np.column_stack([each, each.sum(axis=1)])
        for each in (
            weights @ (yes * (coders - yes) / (coders - 1)),
            said * (total - said) / np.maximum(total - 1, 1),
        )
    )
    expected[expected < 1e-9] = np.nan
    # The lower end allows for one more disagreement, so that a sample without any proves no 1.
    slip = random.exponential(size=(_DRAWS, 1)) * np.append(np.ones(yes.shape[1]), codes_a_slip)
    alphas, lower = 1 - observed / expected, 1 - (observed[1:] + slip) / (expected[1:] + slip / 2)
    low, high = np.quantile(lower, 0.025, axis=0), np.quantile(alphas[1:], 0.975, axis=0)
    return np.column_stack([alphas[0], np.clip(low, -1, alphas[0]), np.maximum(high, alphas[0])])
