#!/bin/sh
# install.sh [PART...]: install third-party software into $PEERS_DIR, from npm, PyPI and Debian.
# Parts: widgets, apps, dokuwiki, miniwob, manual (default: all). Needs uv, npm and apt-get.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${PEERS_DIR:=$HOME/surefoot-peers}"
cd "$PEERS_DIR"
PATH=$PATH:$here/../../.venv/bin # uv may be in the project's own environment

unpack() { # FOLDER PACKAGE...: Debian packages, unpacked and not installed
    rm -rf "$1"
    mkdir -p "$1"
    (cd "$1" && shift && apt-get download -qq "$@" && for deb in *.deb; do dpkg -x "$deb" .; done)
}

widgets() {
    mkdir -p widgets
    cp -r "$here/package.json" "$here/widgets" widgets/
    npm install --prefix widgets --ignore-scripts --no-audit --no-fund --no-package-lock
    widgets/node_modules/.bin/esbuild widgets/widgets/* --bundle --minify --jsx=automatic \
        --outdir=widgets/site --log-level=warning
    for script in widgets/site/*.js; do
        name=$(basename "$script" .js)
        touch "widgets/site/$name.css"
        printf '<!doctype html><meta charset="utf-8"><title>%s</title>%s<body>%s' "$name" \
            "<link rel=stylesheet href=$name.css>" "<script src=$name.js></script>" \
            >"widgets/site/$name.html"
    done
}

apps() {
    uv venv --quiet --allow-existing apps
    uv pip install --quiet --compile-bytecode --python apps/bin/python \
        django==5.2.20 jupyterlab==4.7.0 streamlit==1.69.0
}

dokuwiki() { # Debian spreads it over /usr, /etc and /var: put it back in one folder.
    unpack dokuwiki dokuwiki libjs-jquery libjs-jquery-cookie libjs-jquery-ui libphp-simplepie \
        php-geshi php-phpseclib
    site=dokuwiki/usr/share/dokuwiki
    rm "$site/.htaccess" "$site/lib/tpl" "$site/lib/plugins"
    mv dokuwiki/var/lib/dokuwiki/lib/* "$site/lib/"
    find dokuwiki/etc/dokuwiki -type l -delete
    echo "<?php define('DOKU_CONF', getenv('WIKI_CONF'));" >"$site/inc/preload.php"
    grep -rl --include='*.php' "'/usr/share/" "$site" |
        xargs sed -i "s|'/usr/share/|'$PWD/dokuwiki/usr/share/|"
}

miniwob() {
    uv pip install --quiet --no-deps --target miniwob miniwob==1.1.0
}

manual() {
    unpack manual python3.11-doc libjs-jquery libjs-underscore libjs-sphinxdoc
}

[ $# -gt 0 ] || set -- widgets apps dokuwiki miniwob manual
for part; do
    case $part in
    widgets | apps | dokuwiki | miniwob | manual) "$part"; touch "$part/.installed" ;;
    *) echo "No part '$part'. Use widgets, apps, dokuwiki, miniwob or manual." >&2 && exit 2 ;;
    esac
done
