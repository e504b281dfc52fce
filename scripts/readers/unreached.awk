# Reads an lcov report, and prints the unreached and total lines of each function in the files that
# match $SOURCES. The report gives only where functions start, so each runs up to the next.
BEGIN { FS = "[:,]" }

$1 == "SF" {
    path = substr($0, 4)
    wanted = path ~ ENVIRON["SOURCES"] && path !~ /\/drivers\//
    parts = split(path, part, "/")
    name = ""
    split("", starts)
}
$1 == "FN" { starts[$2] = $NF }
$1 == "DA" && wanted {
    if ($2 in starts) name = starts[$2]
    if (name == "") next
    key = name " (" part[parts] ")"
    lines[key]++
    if ($3 == 0) missed[key]++
}

END { for (key in missed) printf "%9d %6d  %s\n", missed[key], lines[key], key }
