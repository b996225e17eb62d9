"""Import paths of release 0.1, for users' copies of its notebooks and their pickled estimators.

The modules here are the study helpers that those notebooks call. Nothing else imports them.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# For each old folder, the new home of its modules. `old=new` is one whose name changed too.
_HOMES = {
    "show": {
        "compat": "reproduce study_plots=figures topic_plots=figures",
        "plots": "style plots=scores record_plots=records thesis_plots=thesis "
        "timeline_plots=timeline",
        "runs": "parameters sweep",
    },
    "study": {
        "compat": "claims hierarchy known_items paired representations rivals thesis verdicts",
        "evaluation": "evaluate evaluation=scores protocols",
        "story": "record_steps",
    },
    "text": {"features": "dataset encoder field_terms vectorizer features=page_features"},
    "models": {
        "evaluation": "split=percentage_split",
        "features": "relief selection",
        "models.best": "block_weights field_svm ratio_svm",
        "models.hierarchy": "hierarchical_svm topic_weights",
        "models.rivals": "centroid multinomial neighbours svm winnow",
        "models.weka": "c45 naive_bayes tree=decision_tree",
    },
    "mining": {"mining.search": "judgments ranker"},
}
MOVED = {
    f"webkb_lab.{folder}.{name.partition('=')[0]}": f"webkb_lab.{home}.{name.rpartition('=')[2]}"
    for folder, homes in _HOMES.items()
    for home, names in homes.items()
    for name in names.split()
} | {"webkb_lab.show.story": "webkb_lab.story"}


class OldPaths:
    """An import hook that gives the new module for an old path."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name in ("webkb_lab.show", "webkb_lab.study"):
            return ModuleSpec(name, None, is_package=True)
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])
