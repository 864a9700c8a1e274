#!/usr/bin/env bash
# `verify --program` on Debian's LAMMPS, ffmpeg and a Doom port: real_programs.sh SAMETICK.
# Each must pass as it is, and get the right cause once it is given a fault.
set -euo pipefail
# shellcheck source=scripts/tools/setup.sh
source "$(dirname "$0")/../../../scripts/tools/setup.sh"
need_packages lammps ffmpeg dsda-doom freedoom python3
PATH=$(cd "$(dirname "$1")" && pwd):$PATH:/usr/games
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect WORDS COMMAND...: the command's report must hold the words.
expect() {
  "${@:2}" >report || true
  grep -F -- "$1" report || { cat report; echo "error: expected: $1"; exit 1; }
}

# Open MPI needs no daemon and no network for one process.
export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_btl=self OMPI_MCA_pml=ob1
cat >gas.in <<'END'
lattice sc 0.7
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 1 ${seed} dist gaussian
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
fix 1 all nve
thermo 10
thermo_modify format float %.17g
run 100
END
expect "6 checks passed" sametick verify --program 'lmp -in gas.in -var seed {seed}' --log log.lammps
# shellcheck disable=SC2016  # The shell of each run expands it.
expect "cause: clock" sametick verify --program 'lmp -in gas.in -var seed $(date +%s) -log {log}'
expect "cause: libm" sametick verify --program 'lmp -in gas.in -var seed 1 -log none' --checks libm

video='ffmpeg -v error -f lavfi -i testsrc=size=128x128:rate=10:duration=2'
frames='^0, *(?P<tick>\d+),.* (?P<hash>0x\w+)'
expect "6 checks passed" sametick verify --program "$video -c:v mpeg4 -threads 2 -f framecrc {log}" --pattern "$frames"
expect "the number of cores" sametick verify --program "$video -c:v mpeg4 -f framecrc -" --checks host
expect "cause: entropy" sametick verify --program 'ffmpeg -v error -f lavfi -i anoisesrc=d=0.2 -f framecrc -'

python3 - <<'END'
import pathlib, struct
wad = pathlib.Path("/usr/share/games/doom/freedoom1.wad").read_bytes()
count, folder = struct.unpack_from("<ii", wad, 4)
for start, size, name in struct.iter_unpack("<ii8s", wad[folder:folder + 16 * count]):
    if name.rstrip(b"\0") == b"DEMO1":
        pathlib.Path("demo1.lmp").write_bytes(wad[start:start + size])
END
# A ghost file holds the player's place on every tick, as nine numbers after two of its own.
cat >doom.sh <<'END'
export SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy
dsda-doom -iwad /usr/share/games/doom/freedoom1.wad -fastdemo demo1.lmp -nodraw -nosound \
  -config "$1.cfg" -data "$(dirname "$1")" -export_ghost "$1" "${@:2}" >/dev/null 2>&1
{ echo x y z angle sprite pose map episode tick; od -An -v -td4 -w36 -j8 "$1.gst"; } >"$1"
END
expect "6 checks passed" sametick verify --program 'bash -e doom.sh {log}'
expect "wrote golden/demo1.trace" sametick accept --program 'bash -e doom.sh {log}' --name demo1 --checks repeat --force
expect "unchanged" sametick review --program 'bash -e doom.sh {log}' --name demo1
# Under newer rules, the game takes a seed from the clock, and this old demo has none to put in its place.
expect "cause: clock" sametick verify --program 'bash -e doom.sh {log} -complevel 21'
