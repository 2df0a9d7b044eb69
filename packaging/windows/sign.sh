#!/bin/sh
# Sign one program in place. WINDOWS_CERTIFICATE names a .pfx file, and WINDOWS_TIMESTAMP_URL its issuer's time server.
set -eu
printf %s "$WINDOWS_CERTIFICATE_PASSWORD" | osslsigncode sign -pkcs12 "$WINDOWS_CERTIFICATE" -readpass /dev/stdin \
    -h sha256 -n TacticLens ${WINDOWS_TIMESTAMP_URL:+-ts "$WINDOWS_TIMESTAMP_URL"} -in "$1" -out "$1.signed"
mv "$1.signed" "$1"
