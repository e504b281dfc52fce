readonly PATH=/made-up
fuel=200
array_v0=(q 'k q' 3)
int_v0=3
read -r str_v2 <<-'END_v1'
	$((1+010))
	$int_v0,$-.
	END_v1
int_v3=$(( (9223372036854775807 == LINENO) ))
! : && unset 'array_v0[1]' || :
array_v0[(int_v3) & 7]=007
declare -i int_v4="(RANDOM & 0)"
shopt -s lastpipe
umask
