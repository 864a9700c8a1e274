# shellcheck shell=bash
# Sourced by the scripts that people run: installs packages, and configures the release build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

build_packages=(g++ cmake ninja-build ccache libxxhash-dev libzstd-dev
  libtomlplusplus-dev libcli11-dev libfmt-dev libre2-dev libutf8proc-dev rapidjson-dev
  libfast-float-dev libdw-dev)

is_debian_12() { grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release; }

# On a terminal, asks once for each script. Elsewhere, as in CI, there is nobody to ask.
ask_for_sudo() {
  local answer
  if [ ! -t 0 ] || [ ! -t 2 ] || [ -n "${may_use_sudo:-}" ]; then return 0; fi
  read -rp "Use sudo for this, starting with \`$*\`? [y/N] " answer || true
  if [[ ${answer,,} != y && ${answer,,} != yes ]]; then
    echo "error: nothing was installed; install those packages as root, and run this again" >&2
    exit 3
  fi
  may_use_sudo=yes
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    ask_for_sudo "$@"
    sudo "$@"
  else
    echo "error: there is no sudo here; as root, run: $*" >&2
    exit 3
  fi
}

# On Debian 12, installs those of the packages that are missing. Elsewhere it only names them.
need_packages() {
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! is_debian_12; then
    echo "note: this is not Debian 12, so nothing is installed for you. You need what Debian calls: ${missing[*]}" >&2
    return 0
  fi
  echo "installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_packages() { need_packages "${build_packages[@]}" "$@"; }

need_test_packages() {
  need_build_packages protobuf-compiler libprotobuf-dev nlohmann-json3-dev \
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev libbox2d-dev libbullet-dev \
    mono-mcs mono-runtime python3-numpy python3-pytest python3-pip \
    libjemalloc-dev libmimalloc-dev pkg-config dpkg-dev file git gdb python3 locales chromium chromium-driver \
    lammps ffmpeg retroarch-dev libretro-nestopia
}

# fetch_debian_sources FOLDER PACKAGE...: unpacks each source package as FOLDER/PACKAGE, unless that is there. It
# uses a private copy of apt's lists, so that the system's settings stay as they are.
fetch_debian_sources() {
  local folder=$1 work=$1/fetching name missing=()
  shift
  for name in "$@"; do [ -d "$folder/$name" ] || missing+=("$name"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  rm -rf "$work"
  mkdir -p "$work"/{lists/partial,cache,parts}
  # shellcheck disable=SC2016  # apt expands these.
  local line='deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) main'
  apt-get indextargets --format "$line" 'Codename: bookworm' | sort -u >"$work/sources.list" || return
  if [ ! -s "$work/sources.list" ]; then
    echo "error: apt knows no mirror of Debian 12 (try apt-get update). Elsewhere, unpack Debian 12's sources of" \
      "${missing[*]} in $folder, each in a folder of that name" >&2
    return 1
  fi
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
  "${apt[@]}" update && (cd "$work" && "${apt[@]}" source "${missing[@]}") || return
  for name in "${missing[@]}"; do mv "$work/$name"-*/ "$folder/$name" || return; done
  rm -rf "$work"
}

# EnTT is not in Debian. Without it, its example, tests and benchmarks are left out.
need_entt() {
  [ ! -d "$root/build/entt/include/entt" ] || return 0
  micromamba create --quiet --yes --no-deps --prefix "$root/build/entt" --override-channels \
    --channel conda-forge entt=3.16 >&2 ||
    echo "note: could not install EnTT with micromamba; using the system's, if there is one" >&2
}

# A compiler that we do not test may warn of more, which is no reason to stop a user's build.
warnings_are_errors() { if is_debian_12; then echo ON; else echo OFF; fi; }

jobs_at_once() { echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"; }

configure_release() {
  cmake -S "$root" --preset release --log-level=WARNING "-DSAMETICK_WERROR=$(warnings_are_errors)" "$@" >/dev/null
}

# Builds the targets, and says nothing on standard output.
build_release() { cmake --build "$root/build" --parallel "$(jobs_at_once)" --target "$@" >&2; }
