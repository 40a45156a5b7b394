# shellcheck shell=bash
# For other scripts to source.

# Installs those of the Debian packages that are missing.
need_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ! command -v dpkg-query >/dev/null; then
    echo "this is not Debian: install your system's equivalents of $*" >&2
    return 0
  fi
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "installing ${missing[*]}" >&2
  "${apt[@]}" update >&2
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}
