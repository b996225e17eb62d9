"""`Cluster`: extraction, training and prediction, as on one machine but on Dask workers."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self

import pandas as pd

from webkb_lab.base.errors import InputError, check_seed
from webkb_lab.base.files import PathLike, scratch_folder
from webkb_lab.cluster import extraction, learning
from webkb_lab.cluster.workers import connect, failures_as_errors
from webkb_lab.corpus.extract import Wanted
from webkb_lab.corpus.formats.parquet import Part, extracted_files, is_parquet, parts_of
from webkb_lab.corpus.label_names import are_several
from webkb_lab.corpus.labels import Labeller
from webkb_lab.corpus.load import Source, path_of, with_labels
from webkb_lab.corpus.select import labelled, select
from webkb_lab.features.encoder import SentenceEncoder
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.as_pipeline import ModelLike, candidate
from webkb_lab.models.model import Model, predictor, warn_of_small_classes
from webkb_lab.models.model_file import check_saveable
from webkb_lab.models.predictions import Asked
from webkb_lab.page.terms.settings import Extraction


class Cluster:
    """A connection to Dask, for use in a `with` block. Its results equal the serial functions'.

    Parameters
    ----------
    scheduler : "local" or "local:N" to start workers on this machine, or a scheduler's address.
    """

    def __init__(self, scheduler: str = "local") -> None:
        self._stack = ExitStack()
        self._workers = self._stack.enter_context(connect(scheduler))

    def close(self) -> None:
        """Disconnect, and stop the workers if they were started here."""
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def extract(
        self,
        source: Source,
        output: PathLike,
        *,
        labels: PathLike | None = None,
        main: bool = False,
        markdown: bool = False,
    ) -> int:
        """Write the pages, links and fields as a folder `NAME.parquet`, and count the pages.

        `main` adds the columns of `extract_main`, and `markdown` does so with the text as Markdown.
        """
        wanted = Wanted(main=main or markdown, markdown=markdown)
        with failures_as_errors(self._workers):
            return extraction.extract(self._workers, source, output, labels, wanted)

    def train(
        self,
        source: Source,
        model: ModelLike | None = None,
        *,
        classes: Iterable[str] | None = None,
        per_class: int | None = None,
        labels: PathLike | None = None,
        links: bool = True,
        seed: int = 1,
        weighting: str | None = None,
        settings: Extraction | str = "default",
        hierarchy: bool = False,
        encoder: str | None = None,
    ) -> Model:
        """As `train`, after `load` and `select`, for a model that can be saved.

        Pages without a label are left out, with a warning.
        """
        found = candidate(model, weighting, settings, hierarchy, encoder)
        name, pipeline = found.name, found.pipeline
        check_saveable(name, pipeline)
        check_seed(seed)
        labeller = Labeller(labels) if labels else None
        with self._parts(source) as parts:
            pages = with_labels(learning.catalogue_of(parts), source, labeller, hierarchy)
            chosen = labelled(select(pages, classes, per_class, seed))
            if are_several(chosen["label"]) or isinstance(pipeline[0], SentenceEncoder):
                raise InputError(
                    "a cluster trains neither on several labels a page nor through an encoder; "
                    "train without it, and then predict on it"
                )
            warn_of_small_classes(chosen["label"])
            if not links or isinstance(pipeline[0], PageVectorizer):
                chosen = chosen.drop(columns="in_degree")
            return learning.fit(self._workers, parts, chosen, name, pipeline, seed)

    def predict(
        self,
        model: Model | PathLike,
        source: Source,
        *,
        links: bool = True,
        classes: Iterable[str] | None = None,
        encoder: str | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """As `predict`, with its options."""
        asked, loaded = Asked(**options), predictor(model, classes, encoder)
        with self._parts(source) as parts:
            return learning.predict(self._workers, parts, loaded, links, asked)

    @contextmanager
    def _parts(self, source: Source) -> Iterator[list[Part]]:
        """Any other source is first extracted, into a scratch folder in the working one."""
        with failures_as_errors(self._workers), ExitStack() as stack:
            path = path_of(source)
            if not (path and is_parquet(path) and extracted_files(path)):
                path = stack.enter_context(scratch_folder("pages")) / "pages.parquet"
                self.extract(source, path)
            self._workers.check_sees(path.resolve())
            yield parts_of(extracted_files(path.resolve()))
