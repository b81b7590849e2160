# Sourced by the other scripts. `need WHY PACKAGE...` notes packages that are missing, and
# `install_needed` installs them on Debian and Ubuntu. Elsewhere it lists them.

missing_packages=()
missing_reasons=()

need() {
  local why=$1 package absent=()
  shift
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] ||
      absent+=("$package")
  done
  ((${#absent[@]})) || return 0
  missing_packages+=("${absent[@]}")
  missing_reasons+=("  ${absent[*]}: $why")
}

need_paraview() {
  need "run Catalyst pipelines" paraview paraview-dev python3-paraview python3-dev
  need "render with no display" xvfb libgl1-mesa-dri
}

install_needed() {
  ((${#missing_packages[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    printf '%s\n' "nivis needs your system's equivalents of these Debian packages:" \
      "${missing_reasons[@]}" >&2
    return 0
  fi
  printf '%s\n' "Installing:" "${missing_reasons[@]}" >&2
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get install ${missing_packages[*]}" >&2
    return 1
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing_packages[@]}" >&2
  missing_packages=()
  missing_reasons=()
}
