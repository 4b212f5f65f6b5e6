#!/usr/bin/env bash
# Fuzzes our own parsers with libFuzzer, all at once. src/fuzz.rs says what each target checks.
#   run.sh [SECONDS [TARGET...]]     600 seconds of ovsdb, ini, query and hook by default
# An input that fails is kept in target/fuzz/TARGET/; once it is mended, add it to the seeds.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
out=$(realpath -m "$here/../../target/fuzz")
targets=${*:2}
host=$(rustc -vV | sed -n 's/^host: //p')

# Stable Rust has the coverage that libFuzzer needs. With --target, build scripts are spared it.
coverage='-Cpasses=sancov-module'
for option in level=4 inline-8bit-counters pc-table trace-compares; do
    coverage+=" -Cllvm-args=-sanitizer-coverage-$option"
done
cp "$here/../../Cargo.lock" "$here/"
RUSTFLAGS="--cfg fuzzing $coverage" \
    cargo build --release --manifest-path "$here/Cargo.toml" --target "$host" --target-dir "$out"

declare -A jobs
for target in ${targets:-ovsdb ini query hook}; do
    mkdir -p "$out/$target/corpus"
    TARGET=$target "$out/$host/release/parsers" "$out/$target/corpus" "$here/seeds/$target" \
        -max_total_time="${1:-600}" -timeout=20 -artifact_prefix="$out/$target/" 2>"$out/$target/log" &
    jobs[$target]=$!
done
status=0
for target in "${!jobs[@]}"; do
    wait "${jobs[$target]}" || status=1
    echo "$target: $(tail -n 1 "$out/$target/log")"
done
exit $status
