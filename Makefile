PYTHON ?= python3
CORPUS ?= sample
STUDY ?= thesis
OUT ?= reports/$(notdir $(patsubst %/,%,$(CORPUS)))
BIN := .venv/bin
# Two test workers have a core each, so a library's spare threads would only spin.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
INSTALL ?= $(BIN)/python -m pip install --quiet

.PHONY: run test test-wheel lint lab bench

run: .venv/installed
	$(BIN)/webkb-lab reproduce $(STUDY) --corpus "$(CORPUS)" --out "$(OUT)"

test: .venv/installed-dev
	$(ONE_THREAD) $(BIN)/pytest -n 2 --dist loadgroup

test-wheel: .venv/installed-dev
	$(ONE_THREAD) .ci/wheel

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: .venv/installed
	$(BIN)/jupyter-lab notebooks

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.text
	$(BIN)/python -m benchmarks.classifiers
	$(BIN)/python -m benchmarks.classifiers webkb-4
	$(BIN)/python -m benchmarks.budgets
	$(BIN)/python -m benchmarks.explorer
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.confidence
	$(BIN)/python -m benchmarks.protocols
	$(BIN)/python -m benchmarks.accuracy hierarchy
	$(BIN)/python -m benchmarks.ablation
	$(INSTALL) --editable ".[peers,encoder]"
	$(BIN)/python -m benchmarks.main_text
	$(BIN)/python -m benchmarks.labelling
	$(BIN)/python -m benchmarks.findings
	$(BIN)/python -m benchmarks.label_tab
	$(BIN)/python -m benchmarks.records
	$(BIN)/python -m benchmarks.tidy
	$(BIN)/python -m benchmarks.listings
	$(BIN)/python -m benchmarks.timeline
	$(BIN)/python -m benchmarks.timeline prose
	$(BIN)/python -m benchmarks.cluster 10000 100000 1000000

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable ".[dev]"
	touch $@
