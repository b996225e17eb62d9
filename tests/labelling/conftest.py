import pytest


@pytest.fixture(scope="session")
def heap(sample):
    """Half of the sample, without its labels."""
    return sample[::2].assign(label=None).drop(columns="topic", errors="ignore")


@pytest.fixture
def folder(sample, write):
    """Sixty pages in one folder, and each one's true label by its name."""
    pages = {f"{'-é'[n % 2]}{n}.html": page for n, page in enumerate(sample[::5].itertuples())}
    path = write({name: page.html for name, page in pages.items()}, "heap")
    return path, {name: page.label for name, page in pages.items()}
