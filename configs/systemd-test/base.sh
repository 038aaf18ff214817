#!/bin/sh
# Builds a minimal Debian in the folder $1: a disk, a kernel and an initrd. On
# purpose it has no procps. At each boot it unpacks the second disk, a tar
# archive, and runs the guest.sh in it.
set -eu

guest=$1
root=$guest/root
rm -rf "$guest"
mkdir -p "$guest"
debootstrap --variant=minbase \
	--include=systemd-sysv,udev,dbus,curl,postgresql,linux-image-cloud-amd64 --arch=amd64 \
	"${SUITE:-bookworm}" "$root" "${MIRROR:-http://deb.debian.org/debian}"
rm -rf "$root/var/cache/apt" "$root/var/lib/apt/lists"

cat >"$root/etc/systemd/system/test.service" <<'UNIT'
[Unit]
After=multi-user.target
SuccessAction=poweroff-force
FailureAction=poweroff-force

[Service]
ExecStart=/bin/sh -c 'tar -xf /dev/vdb -C /opt && exec /opt/configs/systemd-test/guest.sh'
StandardOutput=file:/dev/ttyS1
UNIT
mkdir -p "$root/etc/systemd/system/graphical.target.wants"
ln -s ../test.service "$root/etc/systemd/system/graphical.target.wants/"
echo '127.0.0.1 localhost' >"$root/etc/hosts"

cp "$root"/boot/vmlinuz-* "$guest/kernel"
cp "$root"/boot/initrd.img-* "$guest/initrd"
mke2fs -q -t ext4 -d "$root" "$guest/disk.partial" 2G
rm -rf --one-file-system "$root"
mv "$guest/disk.partial" "$guest/disk"
