here=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd) || exit 2
resembles() { # Is the first checkout gone, or does it have most of this folder's files too?
    [ -d "$first" ] || return 0
    votes=0
    for file in "$1"/* "$1"/.[!.]*; do
        [ -s "$file" ] || continue
        [ -f "$file" ] || [ "$file" = "$1/.git" ] || continue
        if [ -e "$first/${file##*/}" ]; then votes=$((votes + 1)); else votes=$((votes - 1)); fi
    done
    [ "$votes" -gt 0 ]
}
is_private() { [ -z "$(find "$1/." -prune -perm -1000 2>/dev/null)" ]; }
find_checkout() {
    found=${here%/"$up"}$down
    if [ -n "$up" ] && [ "${here%/"$up"}" != "$here" ] && is_private "$found"; then
        has_paths "$found" || resembles "$found" && return
    fi
    found=$here
    while found=${found%/*} && [ -n "$found" ] && [ "$found" != "$first" ]; do
        is_private "$found" && has_paths "$found" && resembles "$found" && return
    done
    found=$first
}
found=$first
if [ "$here" != "$saved_in" ] || [ ! -d "$first" ]; then
    find_checkout
    printf 'note: this finding has moved; using the project in %s\n' "$found" >&2
fi
export QUICKFUZZ_PROJECT="$found"
