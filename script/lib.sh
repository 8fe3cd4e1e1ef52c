# Shared by the scripts beside this file; not a program itself.

cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="$PWD/.venv/bin:$PATH"

# install [EXTRA]: puts realmctl in .venv, unless that is done and its dependencies are unchanged.
install() {
  local stamp=".venv/installed${1:+-$1}"
  if cat pyproject.toml constraints.txt | cmp -s - "$stamp"; then return; fi
  echo "Installing realmctl into .venv" >&2
  [ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
  # Compiling every module now takes longer than the first run takes to compile those it uses.
  python -m pip install -qq --disable-pip-version-check --no-compile \
    --constraint constraints.txt --editable ".${1:+[$1]}" >&2
  cat pyproject.toml constraints.txt > "$stamp"
}
