readonly PATH=/made-up
fuel=200
array_v0=(q 'k q' 3)
fn_v0() { echo "$#"; }
{
  fn_v0
} 6>&-
int_v1=$(( LINENO ))
{ unset IFS; } | while read -r str_v2; do
  [ "$((fuel -= 1))" -gt 0 ] || break
  unset 'array_v0[1]'
  array_v0[(int_v1) & 7]=007
done
declare -i int_v3="(RANDOM & 0)"
shopt -s lastpipe
umask
\echo q\
k
exec 8>made_up_4; echo q >&8; exec 8>&-
