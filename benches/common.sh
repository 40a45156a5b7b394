# shellcheck shell=bash
# What the scripts in this folder share.

benches=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

# shellcheck source=scripts/packages.sh
source "$benches/../scripts/packages.sh"

# Builds one of this workspace's programs, and becomes it.
build_and_run() {
  need_packages g++ libspirv-cross-c-shared-dev glslang-tools spirv-tools
  cargo build --release --manifest-path "$benches/Cargo.toml" --target-dir "$benches/target" --bin "$1"
  exec "$benches/target/release/$1" "${@:2}"
}
