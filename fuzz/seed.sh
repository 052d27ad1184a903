#!/bin/sh
# Fills fuzz/corpus with seeds from the docs and the cases, and writes the dictionary there.
set -e
cd "$(dirname "$0")/.."
export LC_ALL=C
mkdir -p fuzz/corpus/parser fuzz/corpus/evaluator fuzz/corpus/boards fuzz/corpus/sheets fuzz/corpus/roster

# One seed for each example of the docs, row of a table of cases, and paragraph of a script.
awk '
  function flush(file) {
    if (seed != "") {
      file = "fuzz/corpus/parser/seed" ++count; printf "%s", seed > file; close(file)
      file = "fuzz/corpus/evaluator/seed" count; printf "%d%s", count % 4 * 2, seed > file; close(file)
    }
    seed = ""
  }
  FNR == 1 { flush(); fenced = 0 }
  /^```/ { flush(); fenced = !fenced; next }
  /^#/ || FILENAME ~ /md$/ && !fenced { next }
  FILENAME ~ /tsv$/ { sub(/\t.*/, ""); seed = $0; flush(); next }
  /^$/ || length(seed) > 300 && /^check/ { flush() }
  { sub(/ +# .*/, ""); if ($0 != "") seed = seed $0 "\n" }
  END { flush() }
' docs/*.md tests/cases/* examples/*.cgt library/*.cgt

for number in $(seq 200); do
  { printf 1; head -c 24 /dev/urandom; } > "fuzz/corpus/evaluator/recipe$number"
done
count=0
for reader in $(seq 0 35); do
  for board in '..#|...' 'xo.|.ox' 'TT.FF' '0.137' 'BRG' 'LRRL' 'THH' 'Bw' '1 4 2 4, 3' '0.1a1a' '+-+ +/|    /+ +-+'; do
    count=$((count + 1))
    printf '%b%s' "\\0$(printf %o "$reader")\\0$((count % 8))" "$board" > "fuzz/corpus/boards/seed$count"
  done
done

for roster in 'Ada\nEmmy' 'Name,ID\n"Noether, E",1' 'First name;Last name;Email\nA;B;a@b' '{"users": [{"name": "A"}]}'; do
  for choice in 0 1 2 3 5; do
    count=$((count + 1))
    printf '%s%b' "$choice" "$roster" > "fuzz/corpus/roster/seed$count"
  done
done

# Each question of the course, as a sheet with a few answers.
grep -h '?' examples/course/*.cgt | grep -v '^#' | while IFS= read -r question; do
  count=$((count + 1))
  printf '# A sheet\nseed(?)\nn = random(9)\n%s\n@{0|*}@<' "$question" > "fuzz/corpus/sheets/seed$count"
done

# shellcheck disable=SC2016 # The backquote is Markdown's.
{
  sed -n 's/^### `\([a-z_]*(\).*/\1/p' docs/functions.md
  grep -oh '"[^" ]\{1,12\}"' grammar/cgt.pest | tr -d '"'
  grep -oh '\\[a-zA-Z]\{2,\}' tests/cases/*.tsv
  cat fuzz/odd-values.txt
} | sort -u | sed 's/[\\"]/\\&/g; s/.*/"&"/' |
  perl -pe 's/[^ -~\n]/sprintf("\\x%02x", ord $&)/ge' > fuzz/corpus/dictionary
