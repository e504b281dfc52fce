# shellcheck shell=bash
# What scripts/benchmark-stock and scripts/benchmark-samples share. Each defines `usage`, `row`, and
# a function `side_NAME` for each side, which prints lines of a name and a figure.
# shellcheck disable=SC2034,SC2154 # The rows set format, built and arguments, and use the durations.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
guided_duration=${GUIDED_DURATION:-120}
duration=${DURATION:-10}
repeats=${REPEATS:-3}
IFS=, read -ra cores <<<"${CPUS:-0,1}"

fail() {
    echo "scripts/${0##*/}: $*" >&2
    exit 2
}

# build_reader RECIPE: makes $built, if it is missing.
build_reader() {
    mkdir -p "$YARD/bin"
    [[ -x $built ]] || "$root/scripts/readers/build" "$YARD" "$1" optimised "$YARD/bin" &>log ||
        fail "$1 did not build: $(tail log)"
}

# campaign PROGRAM OPTION...: leaves its folder in ./out, and its summary in ./output.
campaign() {
    rm -rf out
    taskset -c "$core" "$QUICKFUZZ" "$format" -j 1 -k --no-shrink --json -o out --seed "$seed" \
        "${@:2}" -- "$1" "${arguments[@]}" >output 2>errors || (($? == 1)) || fail "$(tail errors)"
}

# showmap OPTION... -- ARGUMENT...: prints the edges that afl-showmap sees in the AFL++ build.
showmap() {
    # Its exit status says only how the run ended.
    taskset -c "$core" afl-showmap -q -e -t 1000 -m 2048 -o map "$@" </dev/null &>/dev/null || true
    cut -d: -f1 map
}

# Prints the edges that the corpus in ./out reaches in the AFL++ build, each file with its options.
corpus_edges() {
    local list file words
    [[ -d out/corpus ]] || fail "the campaign was blind: $(<errors)"
    rm -rf counting
    mkdir -p counting/plain
    (
        cd counting || exit
        ulimit -c 0 -f 65536
        for list in ../out/corpus/*.options; do
            [[ -f $list ]] || continue
            mapfile -t words <"$list"
            for file in "${list%.*}".*; do
                [[ $file == *.tape || $file == *.options ]] ||
                    showmap -- "$built" "${words[@]}" "${arguments[@]/#@@/$file}"
            done
        done
        # The others share one fork server, which is far quicker.
        for file in ../out/corpus/*; do
            [[ $file == *.tape || -f ${file%.*}.options ]] || echo "$file"
        done | xargs -r cp -t plain
        [[ -z $(ls plain) ]] || showmap -C -i plain -- "$built" "${arguments[@]}"
    ) | sort -nu | wc -l
}

# lane CORE SIDE...: runs on one core those campaigns that no other core has taken.
lane() {
    local side
    core=$1
    mkdir -p "core$core" && cd "core$core" || exit
    for side in "${@:2}"; do
        for ((seed = 1; seed <= repeats; seed++)); do
            mkdir "$work/$side-$seed" 2>/dev/null || continue
            "side_$side" >>"$work/figures"
        done
    done
}

# measure WORK SIDE...: runs each side `repeats` times, unless an earlier row has, on all cores.
measure() {
    local each lanes=()
    work=$results/$1
    mkdir -p "$work"
    for each in "${cores[@]}"; do
        lane "$each" "${@:2}" &
        lanes+=($!)
    done
    for each in "${lanes[@]}"; do wait "$each"; done
}

median() {
    awk -v name="$1" '$1 == name { print $2 }' "$work/figures" | sort -g |
        awk '{ all[NR] = $0 } END { print all[int((NR + 1) / 2)] }'
}

# compare WORK NAME PEER NAME GOAL: prints a row of the table.
compare() {
    awk -v work="$1" -v ours="$(median "$2")" -v peer="$3" -v theirs="$(median "$4")" -v goal="$5" \
        'BEGIN { printf "| %s | %.0f | %s | %.0f | %.3f× | %s |\n", work, ours, peer, theirs, ours / theirs, goal }'
}

# main USUAL_ROWS ROW...
main() {
    local name names=("${@:2}")
    if [[ ${2:-} =~ ^(-h|--help)$ ]]; then
        usage
        exit
    fi
    [[ -n ${QUICKFUZZ:-} && -n ${YARD:-} ]] || fail "set QUICKFUZZ and YARD: see --help"
    ((${#names[@]})) || read -ra names <<<"$1"
    QUICKFUZZ=$(realpath "$QUICKFUZZ")
    YARD=$(realpath -m "$YARD")
    scratch=$(mktemp -d -p /dev/shm)
    trap 'rm -rf "$scratch"' EXIT
    results=$(realpath -m "${RESULTS:-$scratch}")
    cd "$scratch" || exit
    printf '| Work | Figure | Against | Its figure | Ratio | Goal |\n|---|--:|---|--:|--:|---|\n'
    for name in "${names[@]}"; do
        row "$name"
    done
}
