#!/usr/bin/env bash
# Every figure of the API in docs/performance.md. It fails if one misses its goal.
#   run.sh BINARY FOLDER     FOLDER gets the figures, and the chart
set -uo pipefail
here=$(dirname "$(realpath "$0")")
binary=${1:?usage: run.sh BINARY FOLDER}
folder=${2:?usage: run.sh BINARY FOLDER}
mkdir -p "$folder"
export PYTHONDONTWRITEBYTECODE=1

status=0
bench() {
    echo "== $*"
    python3 "$here/$1" "${@:2}" || status=1
}

bench versus.py "$binary" "$folder"
sides=("$folder/nucleon.json" "$folder/neutron.json")
bench api-bench.py compare "${sides[@]}" --goals "$here/goals.json"
bench api-bench.py compare "$folder/mariadb.json" "$folder/neutron.json" --goals "$here/goals-mariadb.json"
bench chart.py "${sides[@]}" "$folder/performance.svg"
for store in sqlite postgresql; do
    bench growth.py "$binary" $store
    bench storm.py "$binary" $store
done
bench shapes.py "$binary"
for script in dimensions neighbours writes large northd; do
    bench $script.py "$binary"
done
bench adoption.py "$binary"
exit $status
