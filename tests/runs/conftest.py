import nbformat
import pytest

import webkb_lab as lab


@pytest.fixture
def notebook(tmp_path):
    """Save a notebook under a foreign kernel name. Its first cell holds the parameters."""

    def save(*sources):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        cells[0].metadata.tags = ["parameters"]
        kernel = {"name": "someone-elses-env", "display_name": "Other", "language": "python"}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}),
            tmp_path / "n.ipynb",
        )
        return tmp_path / "n.ipynb"

    return save


@pytest.fixture(scope="session")
def sample_reports(tmp_path_factory):
    """The thesis study at its full size, and the others with fewer runs."""
    small = {
        "repeats": 2,
        "sizes": [40],
        "page_percents": [30, 100],
        "min_lengths": [4, 8],
        "protocol": "cv:2",
        "encoder": "",
    }
    return lab.reproduce("all", out=tmp_path_factory.mktemp("reports"), parameters=small).parent
