# shellcheck shell=bash
# What the drivers share. Each defines `usage` and `run_shards`, and then calls `drive "$@"`.

# How often the missing shards are handed to the engine.
tries=3
quickfuzz=${QUICKFUZZ:-quickfuzz}

fail() {
    echo "$0: $*" >&2
    exit 2
}

# Sets shards, outdir, options (the engine's) and arguments (quickfuzz's, with a seed).
read_arguments() {
    case ${1:-} in -h | --help) usage && exit ;; esac
    (($# >= 4)) || { usage >&2 && exit 2; }
    shards=$1 outdir=$2 options=()
    shift 2
    [[ $shards =~ ^[1-9][0-9]{0,4}$ ]] || fail "SHARDS must be a number from 1 to 99999"
    while (($# > 0)) && [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    (($# >= 2)) || fail "quickfuzz's arguments must follow --"
    arguments=("$2")
    shift 2
    [[ " $* " =~ \ --seed[\ =] ]] || arguments+=(--seed "$(($(od -An -N4 -tu4 /dev/urandom)))")
    arguments+=("$@")
}

# Makes the folder `work`, with all that a shard needs: `bash job I` runs one there.
prepare() {
    mkdir -p -- "$outdir" || exit 2
    outdir=$(realpath -- "$outdir")
    work=$(mktemp -d "$outdir.shards.XXXXXX") || exit 2
    trap 'rm -rf "$work"' EXIT
    # The shards then know the findings and the corpus so far.
    tar -cf "$work/start.tar" -C "$outdir" . || exit 2
    cp "$(dirname "${BASH_SOURCE[0]}")/shard" "$work/shard"
    # shellcheck disable=SC2016 # The job expands $1.
    printf 'exec bash shard "$1/%s" %s\n' "$shards" \
        "$(printf '%q ' "$PWD" "$quickfuzz" "${arguments[@]}")" >"$work/job"
}

# Prints the numbers of the shards that have no result.
missing() {
    local number
    for ((number = 1; number <= shards; number++)); do
        [[ -f $work/shard-$number.tar ]] || echo "$number"
    done
}

drive() {
    local try lost archive folders=() status=0
    read_arguments "$@"
    prepare
    for ((try = 1; try <= tries; try++)); do
        mapfile -t lost < <(missing)
        ((${#lost[@]} > 0)) || break
        ((try == 1)) || echo "Trying again: shard ${lost[*]}" >&2
        (cd "$work" && run_shards "${lost[@]}") || true
    done

    for archive in "$work"/shard-*.tar; do
        [[ -f $archive ]] || fail "every shard failed"
        mkdir "${archive%.tar}"
        tar -xf "$archive" -C "${archive%.tar}" --no-same-owner || exit 2
        folders+=("${archive%.tar}")
    done
    "$quickfuzz" merge --fail-on-new --outdir "$outdir" "${folders[@]}" || status=$?
    if ((status > 1)); then
        trap - EXIT
        fail "the shards' results are kept in $work"
    fi
    mapfile -t lost < <(missing)
    ((${#lost[@]} == 0)) || fail "shard ${lost[*]} failed every time; the others are merged"
    exit "$status"
}
