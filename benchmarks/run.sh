#!/bin/sh
# run.sh [PART...]: set up and run the benchmarks. Linux only. See docs/benchmarks.md.
#   core    Django admin and large pages, against the peers and a hand-written script
#   hard    the hard pages, with the count of second looks
#   soak, replay, batch, computer_use    benchmarks/PART.py
# With no part, all of them run. Settings: PEERS, RUNS, PEERS_DIR, PYTHON.
set -eu
cd "$(dirname "$0")/.."
export PEERS_DIR="${PEERS_DIR:-$HOME/surefoot-peers}" PYTHONPATH="$PWD:$PWD/lab"
: "${PEERS:=browser-use}" "${RUNS:=3}" "${PYTHON:=$PWD/.venv/bin/python}"
tools=$PEERS_DIR/tools/bin/python
results=$PEERS_DIR/results

core() {
    lab/setup.sh $PEERS
    raw=$results/core.jsonl
    rm -f "$raw"
    "$tools" lab/bench.py django --peers surefoot $PEERS --runs "$RUNS" -o "$raw"
    "$tools" lab/bench.py pages --peers surefoot $PEERS --runs "$RUNS" -o "$raw" --only stdtypes.html
    "$tools" lab/bench.py pages --peers surefoot $PEERS --runs 1 -o "$raw" --only genindex-all.html
    "$PEERS_DIR/surefoot/bin/python" -m benchmarks.scale -o "$raw"
    "$tools" -m benchmarks.summary core "$raw"
}

hard() {
    lab/setup.sh $PEERS
    "$tools" lab/run_cases.py surefoot tests/pages/open/cases.json -o "$results/hard.json" \
        --serve "'$tools' tests/pages/serve.py tests/pages/open --port 8000"
    "$tools" -m benchmarks.summary hard "$results/hard.json"
}

parts="core hard"
for part in soak replay batch computer_use; do
    [ ! -e "benchmarks/$part.py" ] || parts="$parts $part"
done
[ $# -gt 0 ] || set -- $parts
for part; do
    case " $parts " in
    *" $part "*) ;;
    *) echo "No part '$part'. Use any of: $parts." >&2 && exit 2 ;;
    esac
done

mkdir -p "$results"
for part; do
    printf '\n## %s\n\n' "$part"
    case $part in
    core | hard) "$part" ;;
    *) "$PYTHON" -m "benchmarks.$part" ;;
    esac
done
