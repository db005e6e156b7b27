PYTHON ?= python3
WORDNET ?= /usr/share/wordnet
export PATH := $(CURDIR)/.venv/bin:$(PATH)
unexport PYTHONDONTWRITEBYTECODE # packages are compiled on first use, not at installation

# Quarto from the PATH if it is there, and otherwise from conda-forge.
ifeq ($(shell command -v quarto),)
QUARTO := .tools/quarto
WITH_QUARTO := micromamba run -p $(CURDIR)/$(QUARTO)
endif

.PHONY: demo test test-notebooks test-package check lint lab export notebooks docs serve bench wordnet

demo: .venv/.base
	.venv/bin/fsgraph evaluate demo/mini-imagenet.npz --graph wordnet

# The parts run side by side, so that no core waits for mypy or for one slow test.
ifeq ($(MAKECMDGOALS),test)
MAKEFLAGS += --jobs=3
endif
test: lint test-notebooks test-package

# Exports, then runs the notebooks in NB, or else those that have changed, and their own tests.
check: export
	.venv/bin/ruff check .
	OMP_NUM_THREADS=1 .venv/bin/python tools/check_changed.py $(NB)

test-notebooks: .venv/.compiled
	OMP_NUM_THREADS=1 .venv/bin/python tools/run_notebooks.py

test-package: .venv/.compiled
	OMP_NUM_THREADS=1 .venv/bin/pytest -n 2 --dist loadfile

lint: .venv/.dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/python tools/check_export.py
	.venv/bin/python tools/readme.py --check

lab: .venv/.dev
	.venv/bin/jupyter lab nbs/guides/01_tour.ipynb

export: .venv/.dev
	.venv/bin/ruff format nbs
	.venv/bin/nbdev_clean
	.venv/bin/nbdev_export
	.venv/bin/python tools/readme.py

# Runs notebooks and saves their outputs: all of them, or those in NB.
notebooks: export
	.venv/bin/jupyter execute --inplace $(or $(NB),$(wildcard nbs/*.ipynb nbs/*/*.ipynb nbs/*/*/*.ipynb))
	$(MAKE) export

# Renders the pages that have changed, and checks the site; or only the notebooks and folders in NB.
docs: .venv/.dev $(QUARTO)
	$(WITH_QUARTO) $(CURDIR)/.venv/bin/python tools/build_site.py $(NB)

# The search needs a server.
serve: docs
	.venv/bin/python -m http.server --bind 127.0.0.1 --directory _docs

bench: .venv/.bench .tools/pecanpy
	.venv/bin/python benchmarks/run.py $(ONLY)

wordnet: .venv/.dev
	.venv/bin/python tools/build_wordnet.py $(WORDNET) fsgraph/assets

# A recent pip installs all this a minute sooner than the one that comes with Python 3.11.
.venv/bin/pip:
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --upgrade pip

.venv/.base: settings.ini setup.py | .venv/bin/pip
	.venv/bin/pip install --quiet --no-compile -e .
	touch $@

.venv/.dev: settings.ini setup.py | .venv/bin/pip
	.venv/bin/pip install --quiet --no-compile -e ".[dev]"
	touch .venv/.base $@

# One import compiles the libraries, which the tests' four workers would otherwise each do.
.venv/.compiled: .venv/.dev
	.venv/bin/python -c "import fsgraph; fsgraph.GraphClassifier, fsgraph.train; import matplotlib.pyplot, sentence_transformers, timm"
	touch $@

.venv/.bench: .venv/.base
	.venv/bin/pip install --quiet easyfsl==1.5.0
	touch $@

# PecanPy pins an older NumPy, so it has an environment of its own.
.tools/pecanpy:
	$(PYTHON) -m venv $@ && $@/bin/pip install --quiet pecanpy==2.0.9 || { rm -rf $@; exit 1; }

.tools/quarto:
	@command -v micromamba >/dev/null || { echo "The site needs Quarto, or micromamba to install it with."; exit 1; }
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --channel conda-forge quarto
