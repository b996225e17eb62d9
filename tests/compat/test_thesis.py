import pandas as pd

from webkb_lab.compat import thesis


def test_the_thesis_is_placed_against_the_range_of_the_draws():
    ours = thesis.published()[thesis.COLUMNS]
    draws = pd.concat([ours.assign(accuracy=0.8), ours.assign(accuracy=220 / 240)])
    cells = thesis.compare(ours, draws, with_published=True).set_index("accuracy_published")
    assert cells["position"].iloc[:3].tolist() == ["within", "within", "below"]
    assert cells["position"].loc[cells.index.max()] == "above"
