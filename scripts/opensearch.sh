#!/usr/bin/env bash
# Run one small OpenSearch node on loopback, in the foreground, for trying and testing. It has no TLS or passwords.
#
#   micromamba create -y -p PREFIX -c conda-forge opensearch=3.5
#   scripts/opensearch.sh PREFIX DATA [PORT]
set -euo pipefail

prefix=$(realpath "${1:?Give the conda environment that holds OpenSearch.}")
mkdir -p "${2:?Give a folder for the data.}"
home=$(realpath "$2")/opensearch
port=${3:-9200}

# OpenSearch writes to its home, so it gets one of its own beside the data.
if [ ! -d "$home" ]; then
    mkdir -p "$home"/{logs,plugins,tmp}
    cp -r "$prefix"/libexec/opensearch/{agent,bin,config,lib,modules} "$home"
fi

# It refuses to run as root.
as_user=()
if [ "$(id -u)" = 0 ]; then
    chown -R nobody "$home"
    as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi

export OPENSEARCH_JAVA_HOME=$prefix/lib/jvm OPENSEARCH_TMPDIR=$home/tmp
export OPENSEARCH_JAVA_OPTS=${OPENSEARCH_JAVA_OPTS:--Xms512m -Xmx512m -XX:TieredStopAtLevel=1}
cd "$home"
exec "${as_user[@]}" bin/opensearch \
    -E network.host=127.0.0.1 -E http.port="$port" -E transport.port=0 -E discovery.type=single-node \
    -E cluster.routing.allocation.disk.threshold_enabled=false
