#!/bin/sh
# Builds this system's wheel and program into target/dist, and tries each. Any arguments go to both builds.
set -eu
cd "$(dirname "$0")/.."
root=$PWD
target=$(rustc --print host-tuple)
rm -rf target/dist target/release-tools
mkdir -p target/dist

python -m venv target/release-tools
PATH=$root/target/release-tools/bin:$root/target/release-tools/Scripts:$PATH
suffix=
case $target in
    *-linux-*)
        # Zig links against an old C library, so that both run on any Linux from 2014 on.
        pip install -q 'maturin[zig]' cargo-zigbuild
        (cd python && maturin build --zig --compatibility manylinux2014 --out "$root/target/dist" "$@")
        cargo zigbuild --release --locked --target "$target.2.17" "$@"
        ;;
    *)
        case $target in *-windows-*) suffix=.exe ;; esac
        pip install -q maturin
        (cd python && maturin build --out "$root/target/dist" "$@")
        cargo build --release --locked --target "$target" "$@"
        ;;
esac
# One system's source distribution serves for all.
[ "$target" != x86_64-unknown-linux-gnu ] || (cd python && maturin sdist --out "$root/target/dist")
tar -czf "target/dist/cgt-$target.tar.gz" -C "target/$target/release" "cgt$suffix"

pip install -q target/dist/*.whl
python -c 'import cgt_lang; assert str(cgt_lang.eval("<0, *1 | *2>")) == "^*3"'
for program in cgt "target/$target/release/cgt"; do
    "$program" check examples/course/solutions
done
