# shellcheck shell=bash
# Sourced by the scripts that run examples/llm.
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Fetches the model and builds the example. It leaves the build's folder in $built, and in $on_a_device the
# words that come before a program. Any arguments are for scripts/pretend-gpu.
prepare_llm() {
  scripts/fetch smollm2
  # Unoptimised, since that builds in a third of the time, and the work is the device's.
  cargo build --locked --package llm >&2
  built="$(target_dir)/debug"
  on_a_device=()
  if ! "$built/llm" 2>/dev/null; then
    echo "No card was found, so this runs on pretend devices. Their speed says nothing about a card." >&2
    on_a_device=(scripts/pretend-gpu "$@")
  fi
  export built on_a_device
}
