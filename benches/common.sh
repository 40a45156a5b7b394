# shellcheck shell=bash
# What the scripts in this folder share.

benches=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

# Installs those of the Debian packages that are missing.
need_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "installing ${missing[*]}" >&2
  "${apt[@]}" update >&2
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# Builds one of this workspace's programs, and becomes it.
build_and_run() {
  need_packages g++ libspirv-cross-c-shared-dev glslang-tools spirv-tools
  cargo build --release --manifest-path "$benches/Cargo.toml" --target-dir "$benches/target" --bin "$1"
  exec "$benches/target/release/$1" "${@:2}"
}
