"""Numbers that describe each block by learned scores: its own, and those around it."""

import numpy as np

from webkb_lab.page.main.description import Description
from webkb_lab.page.main.nesting import Columns, last_where, mean_by, neighbours
from webkb_lab.page.main.weights import Lexicon


def lexical_columns(page: Description, lexicons: dict[str, Lexicon]) -> Columns:
    """From the lexicons' scores of each name, of each block's opening, and of the page's kind."""
    nesting, columns = page.nesting, {}
    names, texts = (
        lexicons["names"].scores(page.name_bags),
        lexicons["texts"].scores(page.text_bags),
    )
    (kinds,) = lexicons["kinds"].scores([page.page_bag])
    scores = names[page.name]
    sums = nesting.along_paths(scores)
    paths = {
        "sum": sums,
        "least": nesting.along_paths(scores, np.minimum),
        "most": nesting.along_paths(scores, np.maximum),
    }
    own = nesting.outer[nesting.holder]
    below = [page.first_owner, *(nesting.parent[level] for level in (own, *page.levels[:3]))]
    for column in range(names.shape[1]):
        for name, values in paths.items():
            columns[f"{name} of names {column}"] = values[page.first_owner, column]
        for up in range(4):
            columns[f"names {column} {up} up"] = (
                sums[below[up], column] - sums[below[up + 1], column]
            )
    lengths = np.array(list(map(len, page.text_bags))) + 1e-9
    wording, known = texts[:, 0] / np.sqrt(lengths), texts[:, 1] / lengths
    headings = last_where(page.own["heading"] > 0)
    columns |= {
        "wording": wording,
        "known words": np.full(len(known), np.average(known, weights=page.size)),
        "heading's wording": wording[headings],
    }
    columns |= page.at_levels(
        {"wording": nesting.totals(wording) / np.maximum(nesting.count, 1)}
        | {"first wording": wording[np.minimum(nesting.start, len(wording) - 1)]}
    )
    scale = np.sqrt(len(page.page_bag))
    return columns | {f"kind {n}": np.full(len(known), k / scale) for n, k in enumerate(kinds)}


def chance_columns(page: Description, chance: np.ndarray) -> Columns:
    """From the first chances of a block's neighbours, and of all that its ancestors hold."""
    nesting, size = page.nesting, page.size
    mass = chance * size
    sizes, masses, chances = nesting.totals(np.column_stack([size, mass, chance])).T
    whole = masses[0] + 1e-9
    fit = 2 * masses / (sizes + whole)
    mean = masses / (sizes + 1e-9)
    columns = {"chance": chance} | neighbours("chance", chance, (-3, -2, -1, 1, 2, 3))
    columns |= page.at_levels(
        {
            "mean chance": mean,
            "plain mean chance": chances / np.maximum(nesting.count, 1),
            "chance share": masses / whole,
        }
    )
    shared, steps = nesting.shared_with(int(fit.argmax()))
    sums = np.append(0, np.cumsum(mass)), np.append(0, np.cumsum(size))
    blocks = np.arange(len(size))
    for reach in (5, 20):
        ends = np.maximum(blocks - reach, 0), np.minimum(blocks + 1 + reach, len(size))
        for side, start, stop in (("before", ends[0], blocks), ("after", blocks + 1, ends[1])):
            masses_near, sizes_near = (total[stop] - total[start] for total in sums)
            columns[f"chance {reach} {side}"] = masses_near / (sizes_near + 1)
    heading = last_where(page.own["heading"] > 0)
    # The branch that leaves the path to the likeliest container.
    branch = np.cumsum(np.diff(steps, prepend=-1) != 0)
    return columns | {
        "chance before": sums[0][:-1] / whole,
        "mass after": whole - sums[0][1:],
        "mass": np.full(len(size), whole),
        "chance by best": chance / (chance.max() + 1e-9),
        "best fit": np.full(len(size), fit.max()),
        "steps from best": steps,
        "fit with best": fit[shared] / (fit.max() + 1e-9),
        "branch chance": mean_by(branch, chance, size),
        "heading's chance": chance[heading],
        "section chance": mean_by(heading, chance, size),
        "style chance": mean_by(page.style, chance, size),
        "style chance share": np.bincount(page.style, mass)[page.style] / whole,
        "least mean chance": nesting.along_paths(np.append(0, mean[1:] - 1), np.minimum)[
            nesting.holder
        ],
    }
