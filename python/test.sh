#!/bin/sh
# Installs a wheel in a fresh environment outside the checkout, and lints and tests it there.
# usage: [PYTHON=python3.10] python/test.sh [WHEEL]      Without a wheel, one is built.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
wheel=${1:+$(realpath "$1")}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"${PYTHON:-python3}" -m venv "$scratch/environment"
PATH=$scratch/environment/bin:$PATH
pip install -q maturin mypy ruff -r "$here/tests/requirements.txt"

cd "$here"
ruff format --check --no-cache --config pyproject.toml . ../benches
ruff check --no-cache --config pyproject.toml . ../benches
mypy --cache-dir "$scratch/mypy"
mypy --cache-dir "$scratch/mypy" ../benches/minimax.py
[ -n "$wheel" ] || { maturin build --out "$scratch/wheel" && wheel=$(echo "$scratch"/wheel/*.whl); }
pip install -q "$wheel"

cd "$scratch"
pytest -q -p no:cacheprovider "$here/tests"
