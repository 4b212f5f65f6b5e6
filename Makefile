# Each target installs the system packages that it needs. Rust comes from rustup.

.PHONY: run deb rpm test test-postgresql test-mariadb test-newer test-install soak fuzz format lint bench bench-agent conformance

INSTALL := deploy/install-packages.sh
LINTERS := target/linters
SCRIPTS = .ci/run $(wildcard deploy/package/debian/*) $(shell find deploy tests benches -name '*.sh')
# `cargo fmt` does not see these modules, because a macro declares them.
KINDS = $(wildcard src/kinds/*.rs src/kinds/*/mod.rs)
NEWER := $(CURDIR)/target/newer-ovn
ON_NEWER := OVN_LAB_ROOT=$(NEWER) PATH="$(NEWER)/wrappers:$$PATH" \
	OVN_PKGDATADIR=$(NEWER)/usr/share/ovn OVS_PKGDATADIR=$(NEWER)/usr/share/openvswitch
INTEGRATION := cargo test --locked --test integration --
ON_POSTGRESQL := NUCLEON_TEST_DATABASE=postgresql $(INTEGRATION)
ON_MARIADB := NUCLEON_TEST_DATABASE=mariadb $(INTEGRATION)
# These modules lean on the store, and do not choose their database themselves.
STORE_TESTS := addressing bad_input batches contention dry_runs idempotency identity \
	notifications outbox restore_guard status upgrade waits watches writer
# MariaDB takes longer to start, so it gets only those that reach its own SQL.
MARIADB_TESTS := contention:: idempotency:: outbox:: watches:: writer:: restore_guard::the_log \
	failover::every_server
# A test spends much of its time waiting for OVN.
export RUST_TEST_THREADS ?= $(shell echo $$(($$(nproc) * 2)))

run: ## A small cloud on loopback
	@$(INSTALL) build run
	cargo run --locked -- dev

deb: ## target/debian/nucleon_*.deb
	@$(INSTALL) build deb
	cargo build --locked --release
	deploy/package/deb.sh target/release/nucleon target/debian

rpm: ## target/rpm/*.rpm, with those that replace ovirt-provider-ovn and its driver
	@$(INSTALL) build rpm
	cargo build --locked --release
	deploy/package/rpm.sh target/release/nucleon target/rpm

test: ## Every test; those that pass packets need root
	@$(INSTALL) build run test
	cargo test --locked
	$(ON_POSTGRESQL) $(STORE_TESTS:%=%::)
	$(ON_MARIADB) $(MARIADB_TESTS)

test-postgresql: ## Every integration test, with PostgreSQL in place of SQLite
	@$(INSTALL) build run test
	$(ON_POSTGRESQL)

test-mariadb: ## Every integration test, with MariaDB in place of SQLite
	@$(INSTALL) build run test
	$(ON_MARIADB)

test-newer: $(NEWER) ## `make test` on the OVN of Debian unstable (26.03), unpacked under target/
	$(ON_NEWER) $(MAKE) test

test-install: deb ## Tries the package, here and in a new system, the RPMs, libvirt and `cargo install`; needs root
	@$(INSTALL) build run test install rpm
	tests/install/run.sh target/debian/nucleon_*.deb
	tests/install/guest.sh target/debian/nucleon_*.deb
	tests/install/rpm.sh target/release/nucleon
	tests/install/libvirt.sh target/release/nucleon
	tests/install/run.sh git

fuzz: ## Our own parsers, for ten minutes each
	@$(INSTALL) build fuzz
	tests/fuzz/run.sh

soak: ## The fault harness at length; NUCLEON_TEST_DATABASE, NUCLEON_FAULTS and NUCLEON_SEED steer it
	@$(INSTALL) build run test
	NUCLEON_TEST_DATABASE=$${NUCLEON_TEST_DATABASE:-galera} NUCLEON_FAULTS=$${NUCLEON_FAULTS:-1000} \
		$(INTEGRATION) --nocapture faults::nothing_is_lost

format: ## rustfmt on all the Rust source
	cargo fmt
	rustfmt --edition 2024 $(KINDS)

lint: $(LINTERS)/ready
	@$(INSTALL) build run
	cargo fmt --check
	rustfmt --check --edition 2024 $(KINDS)
	cargo check --locked
	cargo clippy --locked --all-targets -- -D warnings
	shellcheck -x $(SCRIPTS)
	$(LINTERS)/bin/ruff check --no-cache benches deploy tests
	$(LINTERS)/bin/mypy --cache-dir $(LINTERS)/cache --disallow-untyped-defs --ignore-missing-imports benches deploy tests

bench: $(NEWER) ## The figures of docs/performance.md, beside a real Neutron; needs root
	@$(INSTALL) build run test bench
	cargo build --locked --release
	$(ON_NEWER) benches/run.sh target/release/nucleon target/bench

bench-agent: ## Those of the host agent; needs root
	@$(INSTALL) build run test
	cargo build --locked --release
	python3 benches/agent-bench.py target/release/nucleon

conformance: $(NEWER) ## OpenStack's suites, real Nova, Ansible, and a comparison with Neutron; needs root
	@$(INSTALL) build run test conformance
	cargo build --locked
	tests/conformance/run.sh target/debug/nucleon
	$(ON_NEWER) tests/conformance/run.sh target/debug/nucleon bgp

$(LINTERS)/ready:
	@$(INSTALL) lint
	python3 -m venv $(LINTERS)
	$(LINTERS)/bin/pip install --quiet --disable-pip-version-check ruff==0.12.0 mypy==1.16.1
	touch $@

$(NEWER):
	tests/lab/ovn-lab.sh install-newer $@ sid || { rm -rf $@; false; }
