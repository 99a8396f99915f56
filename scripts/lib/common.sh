# shellcheck shell=bash
# Sourced by every script: strict mode, the project's root as working folder, and system tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

export SDKS="${XDG_CACHE_HOME:-$HOME/.cache}/gpu-infer-sys"
export UNPACKED_HIP_7="$SDKS/debian-hip-7/root"

fail() {
  echo "error: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

# Debian packages: installs them where it may, or else prints the command that does.
install_packages() {
  local as_root=()
  has apt-get || fail "this needs your system's equivalent of: sudo apt-get install $*"
  if [ "$(id -u)" != 0 ]; then
    sudo -n true 2>/dev/null || fail "packages are missing; run: sudo apt-get install $*"
    as_root=(sudo -n)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >&2
}

has_libclang() {
  [ -n "${LIBCLANG_PATH:-}" ] ||
    compgen -G '/usr/lib/llvm-*/lib/libclang.so' >/dev/null ||
    compgen -G '/usr/lib*/libclang.so*' >/dev/null
}

# Each argument is `libclang`, a command that the package of the same name provides, or
# `command:package`, where the command may be a file's absolute path.
need_tools() {
  local tool missing=()
  for tool in "$@"; do
    case $tool in
      libclang) has_libclang || missing+=(libclang-dev) ;;
      pip) python3 -m pip --version >/dev/null 2>&1 || missing+=(python3-pip) ;;
      *:*) has "${tool%:*}" || [ -e "${tool%:*}" ] || missing+=("${tool#*:}") ;;
      *) has "$tool" || missing+=("$tool") ;;
    esac
  done
  [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
}

conda_command() {
  command -v micromamba || command -v mamba || command -v conda
}

# The one that apt uses, if this is Debian.
debian_mirror() {
  local mirror=${DEBIAN_MIRROR:-}
  if [ -z "$mirror" ] && grep -qsx ID=debian /etc/os-release; then
    # shellcheck disable=SC2016 # The placeholder is apt's.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/\?$' || true)
  fi
  [ -n "$mirror" ] && echo "$mirror"
}

# The SDKs in scripts/sdks.lock whose source matches a pattern, but for those of other machines.
sdks_from() {
  awk -v source="^($1)$" '$1 ~ /^[a-z]/ && $1 !~ /^(aarch64|windows)/ && $2 ~ source { print $1 }' \
    scripts/sdks.lock | uniq
}

# Each binding with its headers: `all`, or with `pinned` those that do not come from Debian's moving packages.
include_rows() {
  awk -v only="$1" '$2 == "include" && !(only == "pinned" && /debian-hip-7/)' scripts/sdks.lock
}

# The features of those bindings, separated by commas.
binding_features() {
  include_rows "$1" | cut -d' ' -f1 | tr 'A-Z_' 'a-z-' | paste -sd,
}

# Those, and the features of the crates above the root.
all_features() {
  echo "$(binding_features all),gpu-infer-portable/triton,gpu-infer-portable/blas,gpu-infer-portable/collectives"
}

target_dir() {
  cargo metadata --no-deps --format-version 1 |
    python3 -c 'import json, sys; print(json.load(sys.stdin)["target_directory"])'
}

# Takes the folder of the built examples, that of Triton's library, and any emulator.
run_demo() (
  root=$(mktemp -d)
  trap 'rm -rf "$root"' EXIT
  for model in add words; do
    mkdir -p "$root/backends/$model" "$root/models/$model/1"
    cp "$1/libtriton_$model.so" "$root/backends/$model/"
    cp "crates/triton/examples/$model.pbtxt" "$root/models/$model/config.pbtxt"
  done
  GPU_INFER_SYS_TRITON_LIB=$2 timeout 300 "${@:3}" "$1/embed" "$root"
)

# Points the build at the headers that src/bundled is generated from: `pinned` or `all`.
use_pinned_headers() {
  local key paths path folders
  while read -r key _ paths; do
    folders=
    for path in $paths; do
      scripts/fetch "${path%%/*}" </dev/null
      folders+="${folders:+:}$SDKS/$path"
    done
    export "GPU_INFER_SYS_${key}_INCLUDE=$folders"
  done < <(include_rows "$1")
  export GPU_INFER_SYS_BINDINGS=headers
}
