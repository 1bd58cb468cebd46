#!/bin/sh
# enter.sh ROOT FOLDER BINARY COMMAND...: runs a command in the system at ROOT, working in FOLDER, with BINARY as `kerf`.
# Start it in a mount namespace of its own, which takes the mounts away with it.
set -eu
root=$1 folder=$2 binary=$3
shift 3
mount --rbind /dev "$root/dev"
mount --rbind /proc "$root/proc"
mount --bind "$folder" "$root/mnt"
mount -t tmpfs tmpfs "$root/run"
mount -t tmpfs tmpfs "$root/usr/local/bin"
touch "$root/usr/local/bin/kerf"
mount --bind "$binary" "$root/usr/local/bin/kerf"
exec chroot "$root" env --chdir=/mnt "$@"
