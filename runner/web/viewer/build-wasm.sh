#!/bin/sh
# Compiles the rules for the browser. With these flags, one Go version always gives the same bytes.
set -eu
built=$(mktemp)
trap 'rm "$built"' EXIT
GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags='-s -w -buildid=' -o "$built" ../../../cmd/wasm
gzip -9 -n <"$built" >assets/rules.wasm.gz
cat "$(go env GOROOT)/lib/wasm/wasm_exec.js" >assets/wasm_exec.js
