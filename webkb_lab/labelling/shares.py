"""Each class's share of a corpus: a model's counts, corrected by a labelled random sample.

This is prediction-powered inference (Angelopoulos et al., 2023), with the power tuning of PPI++
and cross-fitting (Zrnic and Candès, 2024).
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import kstest

from webkb_lab.base.errors import InputError, check_choice, check_seed, counted, listing, warn
from webkb_lab.corpus.duplicates import first_copies
from webkb_lab.corpus.load import Source
from webkb_lab.corpus.select import labelled
from webkb_lab.evaluation.intervals import exact_interval, wilson_interval
from webkb_lab.labelling.held_out import Learner
from webkb_lab.models.as_pipeline import ModelLike, candidate, load_for
from webkb_lab.models.folds import FOLDS
from webkb_lab.page.main.status import OK
from webkb_lab.page.table import LINK_COLUMNS, statuses_of, text_column

LEAST_SAMPLE = 20
# A sample in which the model happens to make no mistake does not show that it makes none.
_UNSEEN_MISTAKES = 3
_FEW, _NO_CHANCE = 3, 1e-4
_NO_GROUPS = ("html", "headers", "label", "share", "low", "high", *LINK_COLUMNS)
_HOW_TO_DRAW = "draw one with suggest --random, or suggest(pages, 200, random=True), and label it"


class Evidence(NamedTuple):
    """A row a page and a column a class: what the labels say, and the model without them."""

    has: np.ndarray
    chances: np.ndarray
    is_known: np.ndarray
    in_sample: np.ndarray

    def at(self, rows: np.ndarray) -> "Evidence":
        return Evidence(*(column[rows] for column in self))


def shares(
    pages: Source,
    sample: Iterable[str] | pd.DataFrame | None = None,
    by: str | None = None,
    model: ModelLike | None = "best",
    seed: int = 1,
    *,
    encoder: str | None = None,
) -> pd.DataFrame:
    """Each `label`'s `share` of all the pages, with a 95% interval from `low` to `high`.

    Parameters
    ----------
    sample : the `page`s that were drawn at random; by default those whose `drawn` says `random`.
        Other labelled pages train the model too, and correct nothing but themselves.
    by : a column, such as a year. Each of its values gets shares of its own.

    Returns
    -------
    Its `attrs` have the numbers of `pages`, of labelled ones (`labelled`), of those `drawn`, of
    the labelled among these (`sample`), of those that are `not_ok` and of `duplicates`, which all
    count in the shares. They also have the model's `accuracy` on the sample, the `weight` that its
    counts got, and for each row the share that plain counting gives (`counted`).
    """
    check_seed(seed)
    found = candidate(model, encoder=encoder)
    corpus = load_for([found], pages)
    if by == "folder" and by not in corpus:
        corpus = corpus.assign(folder=corpus["page"].str.extract("^([^/:]+)/")[0])
    if by is not None:
        check_choice("column", by, [str(name) for name in corpus if name not in _NO_GROUPS])
    is_drawn = _drawn_in(corpus, sample)
    in_sample = _labelled_of(corpus, is_drawn)
    if sample is None:
        _warn_if_drawn_elsewhere(is_drawn)
    if by is not None:
        _check_groups(corpus[by], in_sample, corpus["label"].isna().to_numpy() & ~is_drawn)
    labelled(corpus[corpus["label"].notna()])
    learner = Learner(corpus, found, seed)
    evidence = cross_fitted(learner, in_sample, seed)
    weight, guesses = weight_of(evidence), _guesses(learner, evidence.chances)
    keys = corpus[by] if by is not None else pd.Series(0, corpus.index)
    numbers = keys.groupby(keys, dropna=False, observed=True).ngroup().to_numpy()
    groups = list(pd.Series(numbers).groupby(numbers).indices.values())
    tables = [estimated(evidence.at(rows), weight, learner.several) for rows in groups]
    table = pd.concat(tables, ignore_index=True)
    table.insert(0, "label", np.tile(learner.classes, len(groups)))
    if by is not None:
        firsts = np.repeat([rows[0] for rows in groups], len(learner.classes))
        table.insert(0, by, keys.array[firsts])
    said = np.where(evidence.is_known[:, None], learner.has, guesses)
    table.attrs = _beside(corpus) | {
        "drawn": int(is_drawn.sum()),
        "sample": int(in_sample.sum()),
        "accuracy": float((guesses == learner.has)[in_sample].all(axis=1).mean()),
        "weight": weight,
        "counted": np.ravel([said[rows].mean(axis=0) for rows in groups]).tolist(),
    }
    return table


def _drawn_in(corpus: pd.DataFrame, sample: Iterable[str] | pd.DataFrame | None) -> np.ndarray:
    drawn = np.array(text_column(corpus, "drawn"), object)
    is_drawn = drawn == "random"
    if sample is not None:
        sample = sample["page"] if isinstance(sample, pd.DataFrame) else sample
        names = set(map(str, [sample] if isinstance(sample, str) else sample))
        if strays := sorted(names - set(corpus["page"])):
            raise InputError(f"the sample names pages that are not here: {listing(strays, 3)}")
        is_drawn = corpus["page"].isin(names).to_numpy()
        if (drawn[is_drawn] == "suggested").any():
            raise InputError(f"suggested pages are no random sample; {_HOW_TO_DRAW}")
    if not is_drawn.any():
        raise InputError(f"shares need a random sample, and no page is marked so; {_HOW_TO_DRAW}")
    return is_drawn


def _labelled_of(corpus: pd.DataFrame, is_drawn: np.ndarray) -> np.ndarray:
    in_sample = is_drawn & corpus["label"].notna().to_numpy()
    if (size := in_sample.sum()) < LEAST_SAMPLE:
        raise InputError(
            f"the random sample has {counted(size, 'label')}, and shares need {LEAST_SAMPLE} or "
            "more; label all its pages, or draw more with suggest --random"
        )
    if blank := corpus["page"][is_drawn & ~in_sample].tolist():
        warn(
            f"the random sample has {counted(len(blank), 'page')} without a label, and the shares "
            f"hold only if those are like the rest: {listing(blank, 3)}"
        )
    return in_sample


def _warn_if_drawn_elsewhere(is_drawn: np.ndarray) -> None:
    if is_drawn.all():
        warn(
            "every page is in the sample, so the intervals are of these pages alone; "
            "name the corpus that they were drawn from, and give their labels as --labels"
        )
    elif kstest((np.flatnonzero(is_drawn) + 0.5) / len(is_drawn), "uniform").pvalue < _NO_CHANCE:
        warn(
            "the sample lies in one part of the corpus, which may have grown since it was drawn; "
            "unless its rows were shuffled, the shares are wrong until you draw anew"
        )


def _check_groups(values: pd.Series, in_sample: np.ndarray, is_other: np.ndarray) -> None:
    """A column that came with the labels would make each group look labelled whole."""
    if values[in_sample].notna().mean() > 2 * values[is_other].notna().mean() + 0.3:
        raise InputError(
            f"most unlabelled pages have no {values.name}, though the sample's do; "
            "give it for every page, in the corpus's own table or manifest"
        )


def cross_fitted(learner: Learner, in_sample: np.ndarray, seed: int) -> Evidence:
    """A labelled page is judged by the fit that lacks its fold, and any other page by all fits.

    The folds are plainly random, so that each is a sample of the pages that its fit never saw.
    """
    known, is_known = learner.known, learner.has.max(axis=1)
    others, order = np.flatnonzero(~is_known), np.random.default_rng(seed).permutation(known)
    order = order[np.argsort(in_sample[order], kind="stable")]
    held, of_others = np.zeros(learner.has.shape), []
    for test in (order[fold::FOLDS] for fold in range(FOLDS)):
        scores = learner.scores(np.setdiff1d(known, test), np.append(test, others))
        held[test] = scores[: len(test)]
        of_others.append(scores[len(test) :])
    curve = learner.curve(held[in_sample], np.flatnonzero(in_sample))
    chances = learner.chances(curve, held)
    chances[others] = np.mean([learner.chances(curve, scores) for scores in of_others], axis=0)
    return Evidence(learner.has, chances, is_known, in_sample)


def weight_of(evidence: Evidence) -> float:
    """PPI++'s lambda, from 0 for a useless model to 1. All classes share it, so shares add up."""
    has, chances, *_ = evidence.at(evidence.in_sample)
    centred = chances - chances.mean(axis=0)
    return float(np.clip((has * centred).sum() / max((centred**2).sum(), 1e-9), 0, 1))


def estimated(evidence: Evidence, weight: float, several: bool) -> pd.DataFrame:
    """`share`, `low` and `high`. Without a page of the sample, nothing bounds the model's count.

    The sample stands for the unlabelled pages if it was drawn last, and for all the others if it
    was drawn first. The interval holds in both cases.
    """
    share, low, high = _corrected(evidence, weight, evidence.is_known)
    _, lower, higher = _corrected(evidence, weight, evidence.in_sample)
    share = share if several else share / share.sum()
    ends = {
        "low": np.min([share, low, lower], axis=0),
        "high": np.max([share, high, higher], axis=0),
    }
    return pd.DataFrame({"share": share, **ends})


def _corrected(evidence: Evidence, weight: float, is_given: np.ndarray) -> np.ndarray:
    """The given pages count by their labels, and the rest by the model plus its mean error."""
    has, chances, _, in_sample = evidence
    size, rest, total = in_sample.sum(), (~is_given).sum(), len(has)
    if not size:
        share = np.where(is_given[:, None], has, chances).mean(axis=0)
        return np.array([share, np.zeros_like(share), np.ones_like(share)])
    errors = (has - weight * chances)[in_sample]
    guessed = weight * chances[~is_given].sum(axis=0) + rest * errors.mean(axis=0)
    share = np.clip((has[is_given].sum(axis=0) + np.clip(guessed, 0, rest)) / total, 0, 1)
    spread = size * errors.var(axis=0) * size / max(size - 1, 1) + _UNSEEN_MISTAKES
    # So many plain labels would say as much. A sample that is much of its corpus says more.
    worth = size * (size * share * (1 - share) + _UNSEEN_MISTAKES) / spread
    worth *= total**2 / ((rest + 1) * (rest + size))
    near, exact = (np.transpose([*map(f, share, worth)]) for f in (wilson_interval, exact_interval))
    # Wilson's stays too far from 0 after a few sightings, and likewise from 1 (Brown et al., 2001).
    sightings = has[in_sample].sum(axis=0)
    return np.array([share, *np.where([sightings <= _FEW, size - sightings <= _FEW], exact, near)])


def _guesses(learner: Learner, chances: np.ndarray) -> np.ndarray:
    is_best = chances.argmax(axis=1)[:, None] == np.arange(chances.shape[1])
    return is_best | (learner.several & (chances > 0.5))


def _beside(corpus: pd.DataFrame) -> dict[str, object]:
    not_ok = sum(status != OK for status in statuses_of(corpus))
    duplicates = int((first_copies(corpus) != np.arange(len(corpus))).sum())
    if not_ok or duplicates:
        warn(
            f"the shares are of all {len(corpus):,} pages, among them {not_ok:,} that are not ok "
            f"(empty, a wall or an error) and {counted(duplicates, 'duplicate')}"
        )
    counts = {"pages": len(corpus), "labelled": int(corpus["label"].count())}
    return {**counts, "not_ok": not_ok, "duplicates": duplicates}
