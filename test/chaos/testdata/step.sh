# Every step reads this first. It tells the witness what the step really does.
visit=$REPRISE_STEP${REPRISE_ITEM:+.$REPRISE_ITEM}
read -r id </proc/sys/kernel/random/uuid

tell() { echo "$id $*" >>/witness/log; }

# The pipe has a reader for just as long as a process of this step lives.
mkfifo "/witness/alive/$id"
exec 9<>"/witness/alive/$id"

mkdir -p trace data
tell start "$REPRISE_RUN" "$visit" "$HOSTNAME" "$POD_IP" $(find trace -type f -exec cat {} +)

work() {
  echo "working as $id"
  sleep "$((RANDOM % 2)).$((RANDOM % 10))"
}

finish() {
  echo "$id" >"$REPRISE_OUTPUTS/id"
  tell finish "$@"
}

produce() {
  head -c 32768 /dev/urandom >"data/$visit"
  work
  echo "$id" >>"trace/$visit"
  sum=$(sha256sum <"data/$visit")
  finish "${sum%% *}"
}

# A fault can come before the effect or after it.
affect() {
  work
  tell effect "$REPRISE_RUN" "$visit"
  work
  finish
}
