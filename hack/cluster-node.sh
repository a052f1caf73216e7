# shellcheck shell=bash
# The nodes of hack/cluster, which reads this file. Each function is about the node that use_node has chosen.

# The first node is called node, and has the control plane. The others are node2 to node4.
use_node() {
  [[ $1 =~ ^node[2-4]?$ ]] || { echo "cluster: there is no node called $1" >&2; return 64; }
  local number=${1#node}
  NODE=$1 NODE_DIR=$DIR${number:+/$1} CGROUP=cluster-$PORT${number:+-$number}
  SUBNET=10.$((243 + ${number:-1})).0.0/16
  NODE_IP=${SUBNET%0/16}1
}

on() ( # NODE COMMAND...
  use_node "$1"
  "${@:2}"
)

on_each() { # COMMAND...
  local folder
  on node "$@"
  for folder in "$DIR"/node[2-4]; do
    [[ ! -d $folder ]] || on "${folder##*/}" "$@"
  done
}

node_pid() {
  local parent
  parent=$(cat "$NODE_DIR/pid" 2>/dev/null) && grep -qa "$DIR" "/proc/$parent/cmdline" 2>/dev/null && pgrep -P "$parent"
}

in_node() {
  local pid
  pid=$(node_pid) || { echo "cluster: $NODE is not running" >&2; return 1; }
  nsenter -t "$pid" --net --mount --pid --cgroup --wd="$PWD" "$@"
}

configure_node() {
  cat >"$NODE_DIR"/cni/10-bridge.conflist <<JSON
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true,
  "hairpinMode": true, "ipam": {"type": "host-local", "subnet": "$SUBNET", "routes": [{"dst": "0.0.0.0/0"}]}}]}
JSON
  cat >"$NODE_DIR/containerd.toml" <<TOML
version = 2
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "local/pause:1"
  disable_apparmor = true
  restrict_oom_score_adj = true # lowering a score needs CAP_SYS_RESOURCE
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = "/usr/lib/cni"
    conf_dir = "$NODE_DIR/cni"
TOML
}

# The node's cgroups are children of the caller's, so the caller's limits still apply.
enter_cgroups() {
  local controllers path root
  while IFS=: read -r _ controllers path; do
    root=/sys/fs/cgroup/${controllers#name=}
    [[ $controllers || ! -d /sys/fs/cgroup/unified ]] || root=/sys/fs/cgroup/unified
    [[ -d $root$path ]] || continue
    mkdir -p "$root$path/$CGROUP"
    echo "$root$path/$CGROUP" >>"$NODE_DIR/cgroups"
    if [[ $controllers == cpuset ]]; then
      for file in cpuset.cpus cpuset.mems; do cat "$root$path/$file" >"$root$path/$CGROUP/$file"; done
    fi
    echo $BASHPID >"$root$path/$CGROUP/cgroup.procs"
  done <<<"$(</proc/self/cgroup)"
}

isolate() {
  local mounts
  mounts=$(awk '$3 ~ /^cgroup2?$/ {print $2, $3, $4}' /proc/self/mounts)
  umount -R /sys/fs/cgroup
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while read -r target type options; do
    mkdir -p "$target" && mount -t "$type" -o "$options" cgroup "$target"
  done <<<"$mounts"
  mount -t tmpfs tmpfs /run
  [[ -z ${CLUSTER_VOLUMES_SIZE:-} ]] || mount -t tmpfs -o "size=$CLUSTER_VOLUMES_SIZE" tmpfs "$DIR/volumes"
  for path in /var/lib/{containerd,kubelet,cni} /var/log; do
    mkdir -p "$path" "$NODE_DIR/root$path" && mount --bind "$NODE_DIR/root$path" "$path"
  done
  # The kubelet sets these machine-wide; show it the values it wants and leave the machine's alone.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    local shadow=/run/sysctl-${setting//\//-}
    echo "${setting#*=}" >"$shadow" && mount --bind "$shadow" "/proc/sys/${setting%=*}"
  done
  mount --make-rshared /
  hostname "$NODE"
  ip link set lo up
  ip link add cni0 address 02:00:00:00:00:01 type bridge
  ip addr add "$NODE_IP/16" dev cni0
  ip link set cni0 up
  ip route add 10.96.0.0/16 dev cni0
  echo 1 >/proc/sys/net/ipv4/ip_forward
}

background() { "$@" >"$NODE_DIR/log/$1.log" 2>&1 & }

# Starts a program, and again whenever it has ended and is not held. Its id is that inside the node.
supervise() {
  while :; do
    while [[ -e $NODE_DIR/$1.held ]]; do sleep 0.1; done
    "$@" &
    echo $! >"$NODE_DIR/$1.pid"
    wait $! || sleep 0.5
  done >"$NODE_DIR/log/$1.log" 2>&1 &
}

hold() { # PROGRAM...
  local program pids=()
  for program; do
    pids+=("$(<"$NODE_DIR/$program.pid")")
    touch "$NODE_DIR/$program.held"
  done
  in_node kill -KILL "${pids[@]}"
  await 30 in_node test ! -e "/proc/${pids[-1]}"
}

# This is the node's first process.
boot() {
  isolate
  cd "$DIR" || return
  export KUBECONFIG=$DIR/node.kubeconfig
  background containerd --config "$NODE_DIR/containerd.toml"
  [[ $NODE != node ]] || boot_control_plane
  await 60 kubectl get --raw /readyz
  supervise kubelet --kubeconfig "$KUBECONFIG" --config kubelet.yaml --node-ip "$NODE_IP" --volume-plugin-dir /run/flex
  supervise kube-proxy --kubeconfig "$KUBECONFIG" --cluster-cidr 10.244.0.0/14 --conntrack-max-per-core 0 --oom-score-adj 0
  wait
}

power_on() {
  mkdir -p "$NODE_DIR"/{log,cni}
  configure_node
  (
    enter_cgroups
    echo $BASHPID >"$NODE_DIR/pid"
    CLUSTER_NODE=$NODE exec setsid unshare --fork --kill-child --pid --mount-proc --net --uts --ipc --cgroup \
      catatonit -- "$SELF" boot "$DIR"
  ) </dev/null >"$NODE_DIR/log/boot.log" 2>&1 &
  await 60 in_node ctr version
  [[ $NODE == node ]] || link
}

# The cgroups go too. A kubelet that found those of dead containers would take too long to start.
power_off() {
  local pid group
  if pid=$(node_pid); then
    kill -KILL "$pid"
    await 60 test ! -e "/proc/$pid"
  fi
  [[ -f $NODE_DIR/cgroups ]] || return 0
  while read -r group; do
    [[ ! -d $group ]] || await 10 find "$group" -depth -type d -delete
  done <"$NODE_DIR/cgroups"
}

# Joins the node to the first, which routes between all. The link has the node's name at both ends.
link() {
  local first
  first=$(on node node_pid)
  on node in_node ip link delete "$NODE" 2>/dev/null || : # the kernel may still have that of an earlier boot
  ip link add "$NODE" netns "$first" type veth peer "$NODE" netns "$(node_pid)"
  on node route_through "$NODE" "$SUBNET" "$NODE_IP"
  route_through "$NODE" 10.244.0.0/14 "$CONTROL_IP"
}

route_through() { # LINK SUBNET GATEWAY
  in_node ip -batch - <<IP
address add $NODE_IP/32 dev $1
link set $1 up
route add $2 via $3 dev $1 onlink
IP
}

# Drops every packet on the node's link, or ends that.
drop_packets() { # --insert | --delete
  in_node iptables --wait --table raw "$1" PREROUTING --in-interface "$NODE" --jump DROP
  on node in_node iptables --wait --table raw "$1" PREROUTING --in-interface "$NODE" --jump DROP
}
