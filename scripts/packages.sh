# shellcheck shell=bash
# For other scripts to source.

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@")
  ((EUID == 0)) || command=(sudo "${command[@]}")
  "${command[@]}" >&2
}

# Installs those of the Debian packages that are missing.
need_packages() {
  local package missing=()
  if ! command -v dpkg-query >/dev/null; then
    echo "this is not Debian: install your system's equivalents of $*" >&2
    return 0
  fi
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "installing ${missing[*]}" >&2
  apt_get update
  apt_get install -y --no-install-recommends "${missing[@]}"
}

# Puts cargo-deny on the PATH. If it is missing it goes into target/tools: conda-forge's build takes
# seconds, and compiling it takes minutes.
need_cargo_deny() {
  local tools=$PWD/target/tools version=0.19.0
  PATH=$PATH:$tools/bin
  if command -v cargo-deny >/dev/null; then
    return 0
  elif command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$tools" --channel conda-forge "cargo-deny=$version" >&2
  else
    cargo install --quiet --locked --root "$tools" "cargo-deny@$version"
  fi
}

# unpack_piglit FOLDER TAR_ARGUMENT...: unless FOLDER exists, fills it from Debian's piglit package.
# It runs under a lock, and the folder appears only once it is whole.
unpack_piglit() (
  flock 9
  [[ -d $1 ]] && exit
  scratch=$(mktemp -d "$1.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  apt-cache show piglit &>/dev/null || apt_get update
  apt-get download -qq -o APT::Sandbox::User="$(id -un)" piglit >&2
  mkdir piglit
  dpkg-deb --fsys-tarfile piglit_*.deb | tar -x -C piglit --wildcards "${@:2}"
  mv piglit "$1"
) 9>"$1.lock"
