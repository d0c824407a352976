# Makes HiGHS and CBC available to the cargo commands that follow. Source it from the root of the repository.

# On Debian and its kin, install what is missing. Elsewhere, see docs/backends.md.
if command -v apt-get >/dev/null; then
  missing=()
  for package in g++ make cmake libclang-dev pkg-config coinor-libcbc-dev coinor-cbc; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  if ((${#missing[@]})); then
    echo "Installing ${missing[*]}" >&2
    apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
  fi
fi

# Cargo would compile HiGHS anew for each set of features. So compile it once, and let pkg-config find that copy.
if ! pkg-config --exists highs; then
  version=$(cargo pkgid --locked highs-sys | sed 's/.*[@#]//')
  home=$PWD/target/highs-$version
  if [[ ! -f $home/highs.pc ]]; then
    cargo check --locked -p trimtab-mip --features highs --target-dir "$home"
    library=$(dirname "$(find "$home" -path '*/out/lib*/libhighs.a' -print -quit)")
    [[ $(uname) == Darwin ]] && runtime=c++ || runtime=stdc++
    cat >"$home/highs.pc" <<END
Name: HiGHS
Description: The copy that highs-sys bundles
Version: $version
Libs: -L"$library" -lhighs -l$runtime
Cflags: -I"$library/../include/highs"
END
  fi
  export PKG_CONFIG_PATH=$home${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
fi
