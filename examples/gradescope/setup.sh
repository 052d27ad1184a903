#!/bin/sh
# Gradescope runs this once, when it builds the autograder. Zip this folder's files with `cgt`, built for Linux.
set -eu
cd "${AUTOGRADER:-/autograder}/source"
chmod +x cgt

# A blank sheet gives the status 1. More than that is a fault in the sheet, which should stop the build.
status=0
./cgt check --sheet hw.cgt hw.cgt >../sheet.log 2>&1 || status=$?
if [ "$status" -gt 1 ]; then
    cat ../sheet.log
    exit 1
fi
