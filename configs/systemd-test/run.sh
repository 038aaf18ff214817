#!/bin/sh
# Boots a throwaway Debian under QEMU, with no network device, and has guest.sh
# check the unit's whole life there. $1 is a static linux/amd64 binary.
#
#   GUEST_CACHE  where the guest's image is kept; building it needs root
#   ACCEL        tcg, or kvm where there is one
set -eu

here=$(dirname "$0")
cache=${GUEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cucina-systemd-test}
guest=$cache/$(cksum <"$here/base.sh" | cut -d ' ' -f 1)

needs() {
	command -v "$1" >/dev/null || { echo "This needs $1: apt install $2" >&2 && exit 1; }
}

needs qemu-system-x86_64 qemu-system-x86
if [ ! -e "$guest/disk" ]; then
	[ "$(id -u)" = 0 ] || { echo "The first run builds the guest with debootstrap, which needs root." >&2 && exit 1; }
	needs debootstrap debootstrap
	needs mke2fs e2fsprogs
	"$here/base.sh" "$guest"
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$1" "$scratch/cucina"
tar -cf "$scratch/payload" -C "$here/../.." configs -C "$scratch" cucina

# The guest's kernel writes to the first serial port, and guest.sh to the second.
timeout "${GUEST_SECONDS:-1800}" qemu-system-x86_64 -accel "${ACCEL:-tcg}" -m 1024 -nodefaults -nic none -display none \
	-kernel "$guest/kernel" -initrd "$guest/initrd" -append 'root=/dev/vda rw console=ttyS0 quiet panic=-1' \
	-drive "file=$guest/disk,format=raw,if=virtio,snapshot=on" \
	-drive "file=$scratch/payload,format=raw,if=virtio,readonly=on" \
	-serial "file:$scratch/boot" -serial stdio </dev/null | tee "$scratch/checks"

grep -q '^PASS' "$scratch/checks" && exit
echo "The guest did not pass. The end of its console:" >&2
tail -n 20 "$scratch/boot" >&2
exit 1
