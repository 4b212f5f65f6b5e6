# Each target installs the system packages that it needs. Rust comes from rustup.

.PHONY: run test lint bench conformance

INSTALL := deploy/install-packages.sh
LINTERS := target/linters
SCRIPTS = .ci/run $(shell find deploy tests benches -name '*.sh')

run: ## A small cloud on loopback
	@$(INSTALL) run
	cargo run --locked -- dev

test: ## Every test; those that pass packets need root
	@$(INSTALL) run test
	cargo test --locked

lint: $(LINTERS)/ready
	@$(INSTALL) run
	cargo fmt --check
	cargo check --locked
	cargo clippy --locked --all-targets -- -D warnings
	shellcheck -x $(SCRIPTS)
	$(LINTERS)/bin/ruff check --no-cache benches tests
	$(LINTERS)/bin/mypy --cache-dir $(LINTERS)/cache --disallow-untyped-defs --ignore-missing-imports benches tests

bench: ## The figures of docs/performance.md
	@$(INSTALL) run
	cargo build --locked --release
	benches/run.sh target/release/nucleon

conformance: ## Tempest and a real Nova; needs root
	@$(INSTALL) run test conformance
	cargo build --locked
	tests/conformance/run.sh target/debug/nucleon

$(LINTERS)/ready:
	@$(INSTALL) lint
	python3 -m venv $(LINTERS)
	$(LINTERS)/bin/pip install --quiet --disable-pip-version-check ruff==0.12.0 mypy==1.16.1
	touch $@
