PYTHON ?= python3
WORDNET ?= /usr/share/wordnet
export PATH := $(CURDIR)/.venv/bin:$(PATH)
unexport PYTHONDONTWRITEBYTECODE # packages are compiled on first use, not at installation

# Quarto from the PATH if it is there, and otherwise from conda-forge.
ifeq ($(shell command -v quarto),)
QUARTO := .tools/quarto
WITH_QUARTO := micromamba run -p $(CURDIR)/$(QUARTO)
endif

.PHONY: demo test test-notebooks test-package lint lab export notebooks docs bench wordnet

demo: .venv/.base
	.venv/bin/fsgraph evaluate demo/mini-imagenet.npz --graph wordnet

test: lint test-notebooks test-package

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

# Renders the whole site, or the home page and the notebooks in PAGES, which are named from nbs/.
# Without IN_TEST, nbdev deletes and rewrites fsgraph/_modidx.py, which lint may be reading.
docs: .venv/.dev $(QUARTO)
	rm -rf _proc _docs
	IN_TEST=1 $(WITH_QUARTO) $(CURDIR)/.venv/bin/nbdev_proc_nbs
	.venv/bin/python tools/prepare_site.py _proc
	cd _proc && for target in $(if $(PAGES),$(sort index.ipynb $(PAGES)),.); do $(WITH_QUARTO) quarto render $$target --quiet || exit 1; done
	mv _proc/_docs .
	.venv/bin/python tools/check_site.py _docs $(if $(PAGES),--part)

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
	.venv/bin/python -c "import fsgraph.experiments.classifier, matplotlib.pyplot, sentence_transformers, timm"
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
