# Sourced by the tests of the gate, which keep the state in $S.
set -e
NI=-policy=runtime,defuse,taint,noninterference

fail() { echo "FAILED: $*" >&2; cat said >&2; exit 1; }

# Starts afresh with these variables, in a file of the kind that $KIND names.
given() {
  rm -f state.*
  echo "{\"version\": 1, \"variables\": {$1}}" > state.json
  S=state.$KIND
  [ "$KIND" = json ] || ts-state import state.json "$S"
}

# ends STATUS SCRIPT FLAG...: leaves the outputs in 'printed' and the rest in 'said'.
ends() {
  local status=0
  echo "$2" | ts-run -verified -state="$S" "${@:3}" - > printed 2> said || status=$?
  [ $status = "$1" ] || fail "status $status for: ${*:2}"
}
says() { grep -qF -- "$1" said || fail "it did not say: $1"; }
omits() { ! grep -qF -- "$1" said printed || fail "it said: $1"; }
accepts() { ends 0 "$@"; }
prints() { ends 0 "${@:2}"; [ "$(cat printed)" = "$1" ] || fail "it printed $(cat printed): $2"; }
# refuses MESSAGE SCRIPT FLAG...
refuses() {
  ts-state export "$S" > before
  ends 1 "${@:2}"
  says Refused
  says "$1"
  ts-state export "$S" | cmp - before
}
holds() { ts-state show -secrets "$S" > said; grep -qx -- "$1" said || fail "the state lacks: $1"; }
lacks() { ts-state show "$S" "$1" > said; [ ! -s said ] || fail "the state has: $1"; }
