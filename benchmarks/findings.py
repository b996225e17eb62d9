"""From labels to a finding: several labels, doubts, shares and the encoder, each beside a peer.

`python -m benchmarks.findings [registers] [doubts] [coverage] [coverage-best] [cost] [encoder]`.
"""

import sys
import tarfile
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

import webkb_lab as lab
from benchmarks.budgets import measure
from training.corpora import corpus_file
from webkb_lab.corpus.label_names import membership
from webkb_lab.evaluation.intervals import wilson_interval
from webkb_lab.features.encoder import MINILM, MULTILINGUAL
from webkb_lab.labelling.doubts import held_out_chances
from webkb_lab.labelling.held_out import Learner
from webkb_lab.models.as_pipeline import candidate
from webkb_lab.models.folds import Kinship

FOUR = ["course", "faculty", "project", "student"]
SAMPLE = 200


def register_tables() -> Iterator[tuple[str, pd.DataFrame]]:
    with tarfile.open(corpus_file("registers.tar.xz")) as archive:
        for member in sorted(archive, key=lambda member: member.name):
            if member.name.endswith(".csv") and (file := archive.extractfile(member)):
                yield Path(member.name).stem, pd.read_csv(file, keep_default_na=False)


def peer_f1(table: pd.DataFrame, folds: list[tuple[np.ndarray, np.ndarray]]) -> float:
    """An SVM on word and character n-grams, with a threshold of -0.3 and one label at least."""
    has = membership(table["label"])[1]
    scores = np.full(has.shape, -np.inf)
    for train, test in folds:
        grams = make_union(
            TfidfVectorizer(sublinear_tf=True, min_df=2, ngram_range=(1, 2)),
            TfidfVectorizer(sublinear_tf=True, min_df=2, ngram_range=(2, 5), analyzer="char_wb"),
        )
        rows, others = (
            grams.fit_transform(table["text"][train]),
            grams.transform(table["text"][test]),
        )
        for code in np.flatnonzero(has[train].any(axis=0)):
            svm = LinearSVC(random_state=1).fit(rows, has[train, code])
            scores[test, code] = svm.decision_function(others)
    given = (scores > -0.3) | (scores == scores.max(axis=1, keepdims=True))
    return f1_score(has, given, average="micro")


def registers() -> None:
    """`best`'s blocks for plain text were chosen on tr-train."""
    for name, table in register_tables():
        folds = list(KFold(5, shuffle=True, random_state=1).split(table))
        ours = lab.evaluate(table, "best", folds).micro_f1
        print(f"{name}: micro-F1 of best {ours:.3f}, of the SVM {peer_f1(table, folds):.3f}")


def doubts(seeds: range = range(1, 6)) -> None:
    from cleanlab.rank import get_label_quality_scores

    pages, rows = lab.select(lab.load("webkb"), FOUR), []
    for seed in seeds:
        random = np.random.default_rng(seed)
        some = pages.iloc[random.permutation(len(pages))[:1500]].reset_index(drop=True)
        flipped, targets = random.permutation(1500)[:75], pd.Index(FOUR).get_indexer(some["label"])
        targets[flipped] = (targets[flipped] + random.integers(1, 4, 75)) % 4
        some = some.assign(label=np.array(FOUR)[targets])
        chances = held_out_chances(Learner(some, candidate("best"), 1), Kinship.of(some), 1)
        ranked = {"check_labels": lab.check_labels(some).index.to_numpy()}
        for method in ("self_confidence", "normalized_margin"):
            quality = get_label_quality_scores(targets, chances, method=method)
            ranked[f"cleanlab, {method}"] = np.argsort(quality)
        rows.append({name: np.isin(order[:75], flipped).mean() for name, order in ranked.items()})
    print(
        "Flipped among the most doubted", pd.DataFrame(rows).agg(["mean", "min", "max"]), sep="\n"
    )


def coverage(model: str = "multinomial-nb", draws: int = 200) -> None:
    webkb = lab.load("webkb", links=model == "best")
    corpora = {"WebKB-4": lab.select(webkb, FOUR), "WebKB-7": webkb}
    corpora["fi-dev"] = lab.load(dict(register_tables())["fi-dev"])
    for name, pages in corpora.items():
        classes, has = membership(pages["label"])
        truth, tables = pd.Series(has.mean(axis=0), classes), []
        for draw in range(draws):
            rows = np.random.default_rng(draw).permutation(len(pages))[:SAMPLE]
            hidden = pages.assign(label=pages["label"].where(pages.index.isin(rows)))
            table = lab.shares(hidden, pages["page"][rows], model=model).set_index("label")
            seen = pd.Series(has[rows].mean(axis=0), classes)[table.index]
            table["Wilson"] = [np.ptp(wilson_interval(share, SAMPLE)) for share in seen]
            table["covered"] = truth[table.index].between(table["low"], table["high"])
            tables.append(table.assign(width=table["high"] - table["low"]))
        both = pd.concat(tables)
        means = both.groupby("label")[["covered", "width", "Wilson"]].mean()
        print(
            f"{name}, {model}, {draws} draws: covers {both['covered'].mean():.1%}, and the worst "
            f"class {means['covered'].min():.1%}; {both['width'].sum() / both['Wilson'].sum():.2f} "
            "of Wilson's width"
        )


def cost() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, pages = Path(name), lab.load("webkb", links=False).sample(SAMPLE, random_state=1)
        pages[["page", "label"]].assign(drawn="random").to_csv(folder / "labels.csv", index=False)
        commands = ["train webkb -o webkb.model", "shares webkb --labels labels.csv"]
        print(pd.DataFrame(measure(command, folder) for command in commands).round(1))


def encoder() -> None:
    """By `auto` folds. The last lines train on one language and test on the others."""
    english = {
        "WebKB-4": lab.select(lab.load("webkb"), FOUR),
        "modern": lab.load(corpus_file("modern.tar.xz")),
    }
    tables = dict(register_tables())
    for name, pages in (english | {n: tables[n] for n in ("fi-dev", "fr-dev", "tr-dev")}).items():
        found = lab.evaluate(pages, "encoder", encoder=MINILM if name in english else MULTILINGUAL)
        best = lab.evaluate(pages)
        print(f"{name}: micro-F1 of best {best.micro_f1:.3f}, of the encoder {found.micro_f1:.3f}")
    for model, reader in (("best", None), ("encoder", MULTILINGUAL)):
        trained = lab.train(tables["fr-dev"], model, encoder=reader)
        for other in ("fi-dev", "tr-dev"):
            labels = [*tables[other]["label"], *trained.predict(tables[other])["label"]]
            score = f1_score(*np.split(membership(labels)[1], 2), average="micro")
            print(f"{model}, from fr-dev to {other}: {score:.3f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", lab.LabWarning)
    parts = {"registers": registers, "doubts": doubts, "coverage": coverage, "cost": cost}
    parts |= {"coverage-best": lambda: coverage("best", 20), "encoder": encoder}
    for part in sys.argv[1:] or parts:
        parts[part]()
