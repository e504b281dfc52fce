readonly PATH=/made-up
fuel=200
array_v0=(q 'k q' 3)
fn_v0() { echo "$#"; }
int_v0=3
str_v0='kq Q.k'
( echo q >&9 ) || echo caught $?
str_v0=$( echo -nE >( fn_v0) +)'QUUX'; [ "${#str_v0}" -lt 200 ] || str_v0=q
! : && unset 'array_v0[1]' || :
array_v0[(int_v0) & 7]=007
declare -i int_v1="(RANDOM & 0)"
shopt -s lastpipe
umask
