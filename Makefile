# Every target does its own set-up in .venv. It needs Python 3.11 or later and a C compiler.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
COMPILE := $(BIN)/python -u setup.py --quiet build_ext --inplace >&2
KERNELS := $(shell find src -name '*.pyx' -o -name '*.pxd')
C_FILES := $(shell find src -name '*.h' -o -name '*.c')

.PHONY: build demo lint lint-script test test-firefox test-install test-pythons test-oldest test-windows test-arm sanitize bench cases mutants workbook fuzz screenshots

build: .venv/built

demo: build
	@$(BIN)/python examples/demo.py

lint: .venv/tools lint-script
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(KERNELS)
	$(BIN)/mypy

# The replay page's script and style. Only checking them needs Node.
ifeq ($(shell command -v npm),)
lint-script:
	@echo "There is no Node.js, so the replay's script is not checked" >&2
	@test -z "$$GRIDWAVE_NO_SKIP"
else
lint-script: node_modules/.installed
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc
endif

# The linters, the type checkers and the tests. The replay's checks skip without Node.js and Chromium, unless
# GRIDWAVE_NO_SKIP is set. GRIDWAVE_CHROMIUM names the browser, for the benchmarks too.
test: build lint
	$(BIN)/python -m pytest -q -rsfE -n auto

# The replay's tests in Firefox instead of Chromium. FIREFOX names the program.
test-firefox: build .venv/tools
	GRIDWAVE_FIREFOX=$(or $(FIREFOX),firefox) $(BIN)/python -m pytest -q -rsfE tests/contest/replay

# Install a wheel into a clean environment, and use it there. ONLY=all adds the sdist, a git URL and each extra.
test-install: .venv/tools
	$(BIN)/python scripts/check_install.py $(ONLY)

# The tests on other Pythons, each in an environment of its own: PYTHONS="python3.12 python3.13".
# PINS="numpy==1.26.0" tries other versions of the dependencies.
test-pythons:
	scripts/test_pythons.sh pythons "$(PINS)" $(or $(PYTHONS),python3.11 python3.12 python3.13)

# The tests with the oldest version of every dependency.
test-oldest:
	scripts/test_pythons.sh oldest "$$($(PYTHON) scripts/lower_bounds.py)" python3.11

# Cross-build the kernels, and run the tests under wine or qemu. Needs Debian on x86-64, and micromamba.
test-windows test-arm: .venv/installed
	$(BIN)/python -m scripts.test_platform $(@:test-%=%) $(ONLY)

# The kernels' tests under AddressSanitizer and UndefinedBehaviorSanitizer. Needs Linux and GCC.
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
KERNEL_TESTS := tests/waves tests/measure tests/stacks tests/swarm tests/blocks/test_equal_fields.py \
	tests/blocks/test_times.py tests/contest/test_integers.py tests/contest/problems
sanitize: .venv/tools
	CFLAGS="$(SANITIZE) -O1 -g -fno-wrapv" $(BIN)/python setup.py --quiet build \
		--build-lib build/sanitize/lib --build-temp build/sanitize/temp
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc \
		PYTHONPATH=build/sanitize/lib $(BIN)/python -m pytest -q -n auto --capture=sys $(KERNEL_TESTS)

# The figures of docs/performance.md. ONLY=waves runs one benchmark.
bench: build .venv/peers
	$(BIN)/python -m benchmarks $(ONLY)

# Search afresh for the judge's stored cases. ONLY=maze does one folder of contest/problems.
cases: build .venv/peers
	$(BIN)/python -m scripts.find_cases $(ONLY)

# How many small changes to a right program the judge's cases catch. Needs GCC. ONLY=maze does one problem.
mutants: build .venv/tools
	$(BIN)/python -m scripts.mutants $(ONLY)

# Judge the workbook's references and wrong programs. ONLY=21610 does one folder.
workbook: build
	$(BIN)/python -m scripts.check_workbook $(ONLY)

# Draw the docs' pictures again.
screenshots: build .venv/tools
	$(BIN)/python -m docs.images.replay
	$(BIN)/python -m docs.images.masks
	$(BIN)/python -m docs.images.any_angle
	$(BIN)/python -m docs.images.boards

node_modules/.installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

# Run atheris on each parser of fuzz/targets.py for 20 seconds, or EACH=600. ONLY=table does one. Needs Linux.
# A finding is a crash, an exception that is not gridwave's own, or an input of 256 KiB that takes 10 seconds.
fuzz: build .venv/fuzzer
	$(BIN)/python -m fuzz $(if $(EACH),--seconds $(EACH)) $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Cython in .venv, to compile the kernels" >&2
	@$(INSTALL) cython setuptools
	@$(COMPILE)
	@echo "Installing gridwave and its dependencies in .venv" >&2
	@$(INSTALL) --no-build-isolation --editable .
	@touch $@

.venv/built: .venv/installed setup.py $(KERNELS) $(C_FILES)
	@$(COMPILE)
	@$(BIN)/python -m compileall -qq src
	@touch $@

.venv/tools: .venv/installed requirements-dev.txt
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@

.venv/peers: .venv/tools benchmarks/requirements.txt
	$(INSTALL) --requirement benchmarks/requirements.txt
	@touch $@

.venv/fuzzer: .venv/tools
	$(INSTALL) atheris
	@touch $@
