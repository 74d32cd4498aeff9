PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.10 --no-header --no-annotate
# The sample class is our own code, so it may be graded on a machine that has no sandbox.
WALL_FLAG := from fenshu.sandbox.host.sandbox import has_landlock; print("" if has_landlock() else "--no-wall")
# Without bytecode files, each of the tests' many commands and kernels would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo release test quick browser lab bench gradescope-check container-check windows-check site-check pins translations reference

demo: release
	$(BIN)/python scripts/synthetic_class.py pixels dist/sample-class --students 8 --with-blank
	$(BIN)/fenshu grade pixels dist/sample-class --out dist/sample-grades $$($(BIN)/python -c '$(WALL_FLAG)')

release: $(READY)
	$(BIN)/fenshu release

# The files run in the order of their names, so the slow ones start first and the unit tests fill the end.
test: $(READY) browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder

quick: $(READY)
	$(BIN)/pytest tests/unit --numprocesses 2

browser:
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null || \
	if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; \
	then apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null; \
	else echo "Chromium is not installed, so the browser tests will be skipped."; fi

lab: release
	$(BIN)/python scripts/working_copies.py dist work
	$(BIN)/jupyter lab --notebook-dir work $$([ "$$(id -u)" = 0 ] && echo --allow-root) $(LAB_FLAGS)

bench: release
	$(BIN)/python benchmarks/run.py $(BENCH_FLAGS)

gradescope-check: $(if $(RELEASE),$(READY),release)
	scripts/gradescope_check.sh $(RELEASE)

container-check: demo
	scripts/container_check.sh dist/pixels/autograder.zip dist/sample-class

windows-check: $(READY)
	$(BIN)/python scripts/windows_check

site-check: $(READY) browser
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirements requirements/site.txt
	$(BIN)/python scripts/site_check build/site-check

translations: $(READY)
	$(BIN)/python scripts/translations.py $(ADD)

reference: $(READY)
	$(BIN)/python scripts/reference.py

pins: $(READY)
	$(COMPILE) pyproject.toml --extra canvas --extra lab --extra test --output-file requirements/development.txt
	$(COMPILE) requirements/site.in --constraint requirements/development.txt --output-file requirements/site.txt
	$(BIN)/python -m fenshu.environment.resolve
	$(BIN)/fenshu release --upgrade
	for peer in otter nbgrader; do \
		$(COMPILE) requirements/bench-$$peer.in --output-file requirements/bench-$$peer.txt; done

$(READY): pyproject.toml requirements/development.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 10) else "fenshu needs Python 3.10 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements/development.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirements requirements/development.txt --editable .
	@touch $@
