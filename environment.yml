name: webkb-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - nltk
  - numba
  - pandas
  - papermill
  - scikit-learn
  - seaborn
  - pip
  - pip:
      # The package itself, and with it what conda-forge lacks: turbohtml and w3lib 2.6.
      - --editable .
