#!/bin/bash
# Runs a generated script, and prints the tally. A statement is a line on which a command runs, and
# only those that are reached count as written. It raises if it fails outside a condition, if it is
# caught, or if the shell complains of it. It needs no PATH.

{
  printf '%s' 'set -uET; '
  printf '%s' "trap 'echo \"start \$LINENO \${BASH_COMMAND:0:16}\" >>events' DEBUG; "
  printf '%s' "trap 'echo \"raise \$LINENO\" >>events' ERR; "
  printf '%s\n' "$(<"$1")"
} >probed
"$BASH" probed 2>complaints

declare -A started=() raised=()
undefined=0
while read -r event line command; do
  case "$event $command" in
    'start '*fuel* | 'start '*_v0=* | 'start readonly PATH'*) ;;
    'start echo caught'* | 'raise '*) raised[$line]=1 ;;
    'start '*) started[$line]=1 ;;
  esac
done <events
while read -r complaint; do
  [[ $complaint =~ probed:\ line\ ([0-9]+): ]] || continue
  raised[${BASH_REMATCH[1]}]=1
  [[ $complaint =~ unbound\ variable|not\ found|not\ set ]] && ((undefined += 1))
done <complaints
echo "tally ${#started[@]} ${#started[@]} ${#raised[@]} $undefined" >&2
