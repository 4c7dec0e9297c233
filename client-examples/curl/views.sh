#!/bin/sh
# Uploads a model once, and renders its front, side and back for a shop page.
#   views.sh chair.glb out/
set -eu
model=${1:?Usage: views.sh MODEL.glb FOLDER}
folder=${2:?Usage: views.sh MODEL.glb FOLDER}

# --retry waits as long as a busy server's Retry-After asks.
post() {
    route=$1
    shift
    curl --silent --show-error --fail-with-body --retry 10 ${BLITD_TOKEN:+--oauth2-bearer "$BLITD_TOKEN"} \
        "$@" "${BLITD_URL:-http://127.0.0.1:8080}$route"
}

reply=$(post /v1/assets --data-binary "@$model") || { echo "$reply" >&2 && exit 1; }
id=$(echo "$reply" | grep -o 'sha256:[0-9a-f]*')

mkdir -p "$folder"
for view in front:0 side:90 back:180; do
    picture=$folder/${view%:*}.png
    if ! post /v1/render --output "$picture" --data '{
        "output": {"width": 512, "height": 512},
        "camera": {"orbit": {"azimuth": '"${view#*:}"', "elevation": 15}},
        "objects": [{"model": "'"$id"'"}]
    }'; then
        cat "$picture" >&2 # it holds the problem document
        rm "$picture"
        exit 1
    fi
    echo "$picture"
done
