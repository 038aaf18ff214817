#!/bin/sh
# Installs the binary, the systemd unit and the sample settings, from a clone
# (`make install`) or from a release archive. Existing settings are kept.
#
#   PREFIX      /usr/local
#   SYSCONFDIR  /etc when PREFIX is /usr or /usr/local, otherwise PREFIX/etc
#   DESTDIR     a staging folder, put before every path
set -eu

configs=$(dirname "$0")
binary=${1:-$configs/../cucina}
prefix=${PREFIX:-/usr/local}
prefix=${prefix%/}
dest=${DESTDIR:-}
case $prefix in
/usr | /usr/local) system=yes etc=${SYSCONFDIR:-/etc} ;;
*) system=no etc=${SYSCONFDIR:-$prefix/etc} ;;
esac
settings=$etc/cucina/cucina.env
unit=$prefix/lib/systemd/system/cucina.service
users=$prefix/lib/sysusers.d/cucina.conf

# put MODE FROM TO
put() {
	(umask 022 && mkdir -p "$(dirname "$dest$3")")
	install -m "$1" "$2" "$dest$3"
	echo "installed $dest$3"
}

# word PATH: the path as one word of a unit's command line, escaped for sed.
word() {
	printf '%s\n' "$1" | sed -e 's/%/%%/g' -e '/ /s/.*/"&"/' -e 's/[\\&|]/\\&/g'
}

put 755 "$binary" "$prefix/bin/cucina"

rendered=$(mktemp)
trap 'rm -f "$rendered"' EXIT
sed -E "s|^(Exec[A-Za-z]+=)[^ ]+ ([a-z]+) .*|\\1$(word "$prefix/bin/cucina") \\2 --env-file $(word "$settings")|" \
	"$configs/cucina.service" >"$rendered"
put 644 "$rendered" "$unit"
put 644 "$configs/cucina.sysusers" "$users"

if [ -e "$dest$settings" ] || [ -L "$dest$settings" ]; then
	echo "kept      $dest$settings"
else
	put 640 "$configs/cucina.env" "$settings"
fi

# The service's user has to read the settings, and nobody else should.
if [ -z "$dest" ] && [ $system = yes ] && [ -d /run/systemd/system ]; then
	systemd-sysusers "$users"
	chgrp cucina "$settings"
	install -d -o cucina -g cucina -m 750 /var/lib/cucina # for the doctor, before the first start
	systemctl daemon-reload
	echo "Next: fill in $settings, then: systemctl enable --now cucina"
elif [ "$(uname)" = Linux ]; then
	echo "To run it as a service, as root: systemd-sysusers $users && chgrp cucina $settings && systemctl enable --now $unit"
fi
