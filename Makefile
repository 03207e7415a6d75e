# Each command sets up all that it needs, given Rust and Python 3.11 or later. Environments and
# build products are kept outside the checkout, so that a fresh clone starts warm.

PYTHON ?= python3
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/firesteel
CARGO_TARGET_DIR ?= $(CACHE)/target
# `dev` shares its compilation with `cargo test`, and checks for overflow.
TEST_PROFILE ?= dev

TOOLS := $(CACHE)/environments/tools
RELEASE := $(CACHE)/environments/release
PANDAS_3 := $(CACHE)/environments/pandas-3
PANDAS_2 := $(CACHE)/environments/pandas-2
CONFORMANCE := $(CACHE)/environments/conformance
CLEAN := $(CACHE)/environments/clean
WHEELS := $(CACHE)/wheels

export CARGO_TARGET_DIR
export PYO3_PYTHON := $(TOOLS)/bin/python
export PYO3_BUILD_EXTENSION_MODULE := 1
export PIP_DISABLE_PIP_VERSION_CHECK := 1
unexport PYTHONPATH

# $(call environment,FOLDER,GROUP): a virtual environment with a dependency group, made anew
# whenever pyproject.toml differs from the one that it was made from.
environment = cmp -s pyproject.toml "$1/pyproject.toml" || { \
	$(PYTHON) -m venv --clear "$1" && \
	"$1/bin/python" -m pip install --quiet "pip>=25.1" && \
	"$1/bin/python" -m pip install --quiet --group $2 && \
	cp pyproject.toml "$1"; }

# $(call build,PROFILE): this checkout's wheel, alone in its folder.
build = rm -rf "$(WHEELS)/$1" && \
	"$(TOOLS)/bin/maturin" build --locked --profile $1 --interpreter "$(PYO3_PYTHON)" --out "$(WHEELS)/$1"

# $(call install,FOLDER,PROFILE): that wheel, in the place of any other.
install = "$1/bin/python" -m pip install --quiet --force-reinstall --no-deps "$(WHEELS)/$2"/*.whl

.PHONY: help run test conformance fuzz lint bench generate wheel tools release
.NOTPARALLEL:

help:
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

run: release ## Run the example job, which is plain PySpark
	"$(RELEASE)/bin/firesteel" examples/weather.py

test: tools ## Run the Rust tests, then the Python tests on the built wheel
	cargo test --locked --workspace --profile $(TEST_PROFILE)
	$(call build,$(TEST_PROFILE))
	$(PYTHON) -m venv --clear "$(CLEAN)"
	"$(CLEAN)/bin/python" -m pip install --quiet "$(WHEELS)/$(TEST_PROFILE)"/*.whl
	"$(CLEAN)/bin/firesteel" tests/wheel_check.py
	@$(call environment,$(PANDAS_3),test-pandas-3)
	$(call install,$(PANDAS_3),$(TEST_PROFILE))
	"$(PANDAS_3)/bin/pytest"
	@$(call environment,$(PANDAS_2),test-pandas-2)
	$(call install,$(PANDAS_2),$(TEST_PROFILE))
	"$(PANDAS_2)/bin/pytest" tests/test_pandas*.py

conformance: tools ## Compare with PySpark: its names, and the suites in ../shared
	$(call build,$(TEST_PROFILE))
	@$(call environment,$(CONFORMANCE),conformance)
	$(call install,$(CONFORMANCE),$(TEST_PROFILE))
	"$(CONFORMANCE)/bin/pytest" tests/test_public_names.py
	"$(CONFORMANCE)/bin/pytest" -p no:cacheprovider --firesteel ../shared/cases/test_spark_semantics.py
	"$(CONFORMANCE)/bin/python" ../shared/programs/run catalog frame rdd udf
	"$(CONFORMANCE)/bin/python" .ci/conformance.py

fuzz: release ## Search for wrong answers and crashes (options go in ARGS)
	"$(RELEASE)/bin/python" -m pip install --quiet duckdb
	"$(RELEASE)/bin/python" -m tests.fuzzing $(or $(ARGS),queries)

lint: tools ## Check formatting, lints and types, in Rust and Python
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	"$(TOOLS)/bin/ruff" check --no-cache
	"$(TOOLS)/bin/ruff" format --no-cache --check
	"$(TOOLS)/bin/mypy" --cache-dir "$(CACHE)/mypy"

bench: release ## Time firesteel beside DuckDB and Polars (options go in ARGS)
	"$(RELEASE)/bin/python" -m pip install --quiet --group bench
	"$(RELEASE)/bin/python" -m benchmarks $(ARGS)

generate: tools ## Write firesteel.sql.functions from the declarations in Rust
	cargo run --locked --quiet --package firesteel-functions --example python_modules

wheel: tools ## Build a release wheel into dist/
	$(call build,release)
	mkdir -p dist
	cp "$(WHEELS)/release"/*.whl dist

# Cargo tells by file times whether a crate is current, and those mean nothing between two clones.
# So when the checkout changes, our own crates are forgotten. Their dependencies are kept.
tools:
	@$(call environment,$(TOOLS),tools)
	@pwd -P | cmp -s - "$(CARGO_TARGET_DIR)/checkout" || { \
		cargo clean --quiet --workspace && cargo clean --quiet --workspace --release && \
		mkdir -p "$(CARGO_TARGET_DIR)" && \
		pwd -P > "$(CARGO_TARGET_DIR)/checkout"; }

release: tools
	$(call build,release)
	@$(call environment,$(RELEASE),example)
	$(call install,$(RELEASE),release)
