#!/bin/sh
# Builds the wheel, installs it in a fresh environment outside the checkout, and lints and tests it there.
# Any arguments go to `maturin build`: `--profile dev` is quicker.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m venv "$scratch/environment"
PATH=$scratch/environment/bin:$PATH
pip install -q maturin mypy ruff -r "$here/tests/requirements.txt"

cd "$here"
ruff format --check --no-cache --config pyproject.toml . ../benches
ruff check --no-cache --config pyproject.toml . ../benches
mypy --cache-dir "$scratch/mypy"
mypy --cache-dir "$scratch/mypy" ../benches/minimax.py
maturin build --out "$scratch/wheel" "$@"
pip install -q "$scratch"/wheel/*.whl

cd "$scratch"
pytest -q -p no:cacheprovider "$here/tests"
