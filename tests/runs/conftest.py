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
    return lab.reproduce("all", out=tmp_path_factory.mktemp("reports")).parent
