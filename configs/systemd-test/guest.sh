#!/bin/bash
# Runs as root inside the guest, once at each of its two boots. It follows the
# manual's page on running overnight, and stops at the first thing that is untrue.
set -u

settings=/etc/cucina/cucina.env
key=

# check WHAT COMMAND...: the command must succeed.
check() {
	local what=$1
	shift
	if "$@" >/tmp/output 2>&1; then
		echo "ok    $what"
		return
	fi
	echo "FAIL  $what"
	cat /tmp/output
	journalctl -b -u cucina -n 25 --no-pager -o cat -p warning
	journalctl -b -u cucina -n 15 --no-pager -o cat
	sleep 2 # for the serial port to drain
	exit 1
}

# soon COMMAND...: an emulated machine is slow, so it has three minutes to succeed.
soon() {
	local end=$((SECONDS + 180))
	until "$@" >/dev/null 2>&1; do
		((SECONDS < end)) || { "$@"; return; }
		sleep 3 # the guest has one processor, which the daemon needs more than we do
	done
}

fails() { ! "$@"; }
says() { local output; output=$("${@:2}" 2>&1); echo "$output"; grep -Eq -- "$1" <<<"$output"; }
unit() { systemctl show cucina --value -p "$1"; }
log() { journalctl --sync; journalctl -b -u cucina -o cat "$@"; }
as_service() { runuser -u cucina -- cucina "$@" --service; }
health() { curl -s http://127.0.0.1:8790/healthz; }
back() { [ "$(unit MainPID)" != "$1" ] && [ "$(unit SubState)" = running ]; }

# restarted_after SIGNAL
restarted_after() {
	local pid
	pid=$(unit MainPID)
	kill "-$1" "$pid" && soon back "$pid"
}

start_arena() {
	systemd-run --unit arena -p StandardOutput=truncate:/run/arena /opt/cucina arena --seed 1 --speed 8 --seats 6 &&
		soon grep -q TEAM_API_KEY= /run/arena && key=$(grep -o 'TEAM_API_KEY=[^ ]*' /run/arena | cut -d = -f 2)
}

# write LINE...: the settings for the arena, and these lines.
write() { printf '%s\n' GAME_BASE_URL=http://127.0.0.1:8780 TEAM_ID=1 "TEAM_API_KEY=$key" GAME_SPEED=8 "$@" >$settings; }

first_start() {
	check "the guest has no /bin/kill" fails test -e /bin/kill
	check "the installer runs" /opt/configs/install.sh /opt/cucina
	write
	check "the doctor passes" soon as_service doctor
	write ENABLE_SCALPING=maybe
	check "a first start with bad settings fails" fails systemctl start cucina
	check "  with exit code 78" says '^78$' unit ExecMainStatus
	check "  is not tried again" says '^failed$' unit ActiveState
	check "  and says why, as an error" says 'ENABLE_SCALPING.*maybe' log -p err
	write TEAM_API_KEY=wrong-key
	check "a wrong key is refused" soon says '^78$' eval 'systemctl start cucina; unit ExecMainStatus'
	write NOT_A_SETTING=1
	check "the unit is enabled and starts" systemctl enable --now cucina
	check "its status line follows the match" soon says '^turn [0-9]+, [a-z_]+, balance' unit StatusText
	check "it bids and saves a menu" soon says menu_saved log
	check "-p warning shows a warning" says '^\{.*"level":"warn".*NOT_A_SETTING' log -p warning
	check "  and no info" fails says '"level":"info"' log -p warning
}

steering() {
	check "set --service caps the price" says 'MAX_PRICE: none -> 77' as_service set MAX_PRICE=77
	check "status --service shows it" says 77 as_service status
	check "another user is told how to run it" says 'sudo -u cucina' runuser -u nobody -- cucina set PAUSED=on --service
	check "report --service reads a turn" soon as_service report
	write ENABLE_SCALPING=on HTTP_TOKEN=a-new-token
	check "systemctl reload succeeds" systemctl reload cucina
	check "  reports what changed" says '^ENABLE_SCALPING: off -> on' log
	check "  and what needs a restart" says '^HTTP_TOKEN.*next restart' log
	check "  but not as a warning" fails says '^ENABLE_SCALPING: off' log -p warning
	write ENABLE_SCALPING=on
	check "  and succeeds again" systemctl reload cucina
}

crashes() {
	write ENABLE_SCALPING=maybe
	check "systemctl reload fails on a bad line" fails systemctl reload cucina
	check "  says why" says '^cucina: nothing was reloaded.*ENABLE_SCALPING' log -p err
	check "  and the daemon plays on" systemctl is-active cucina
	check "after kill -9 it comes back" restarted_after KILL
	check "  on the last good settings" says 'ENABLE_SCALPING +on +last good' as_service set
	check "  with the cap" says 'MAX_PRICE +77 +set' as_service set
	check "  and health says so" soon says 'last good settings' health
	: >$settings
	check "it comes back even with an empty env file" restarted_after KILL
	check "the key is in neither the data folder nor the journal" fails grep -raqF "$key" /var/lib/cucina /var/log/journal /run/log/journal
	write
	check "a mended file reloads" systemctl reload cucina
	check "  and health is told" soon eval 'says status health && fails says "last good" health'
	check "the watchdog restarts a frozen daemon" restarted_after STOP
	check "  and says so" says 'Watchdog timeout' log
}

power_cut() {
	write ENABLE_SCALPING=maybe
	touch /root/second-boot
	sync
	echo "      cutting the power"
	sleep 2
	echo b >/proc/sysrq-trigger
}

second_boot() {
	check "after a power cut it starts at boot" soon systemctl is-active cucina
	check "  on the last good settings" soon says 'last good settings' health
	check "  with the cap" says 'MAX_PRICE +77 +set' as_service set
	check "  and finds the game again" soon says '^turn [0-9]+' unit StatusText
	check "unset --service lifts the cap" says 'MAX_PRICE: 77 -> none' as_service unset MAX_PRICE
	check "it stops" systemctl stop cucina
	check "  with exit code 0" says '^0$' unit ExecMainStatus
	check "  and leaves no copy of the settings" fails says 'last-good.*env' ls /var/lib/cucina /run/cucina
	check "after a clean stop, bad settings fail a start" fails systemctl start cucina
}

postgres() {
	check "PostgreSQL gets a user" soon runuser -u postgres -- createuser cucina
	check "  and a database" runuser -u postgres -- createdb --owner cucina cucina
	write 'DATABASE_URL=postgres:///cucina?host=/run/postgresql' HTTP_ADDR=off
	check "the unit starts on it, with no dashboard" systemctl restart cucina
	check "  stores a turn there" soon as_service report
	check "  and can still be reloaded" systemctl reload cucina
	check "  and paused" says 'PAUSED: off -> on' as_service set PAUSED=on
	check "it stops" systemctl stop cucina
}

check "the arena starts" start_arena
if [ -e /root/second-boot ]; then
	second_boot
	postgres
	echo PASS
	sleep 2
else
	first_start
	steering
	crashes
	power_cut
fi
