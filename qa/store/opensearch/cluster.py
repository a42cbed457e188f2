"""One index of a cluster, and requests to it that succeed whole or raise a `StoreError`."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from opensearchpy import OpenSearch, exceptions, helpers

from coref.errors import AnaphoraError
from qa.store.protocol import StoreError

Json = dict[str, Any]

DEFAULT_NAME = "anaphora-qa"
TIMEOUT_SECONDS = 120
RETRIES = 6
BACKOFF_SECONDS = 0.5
"""The first wait after a 429. Each later one is twice as long."""
MAX_TERMS = 65_536
"""OpenSearch's default for `index.max_terms_count`."""
_URL_FORM = (
    "An index's URL has the form https://[USER:PASSWORD@]HOST[:PORT][/NAME][?shards=N&replicas=N&ca=FILE]. "
    "Percent-encode the password, and use only a-z, 0-9, '.', '_' and '-' in the name."
)


class Cluster:
    def __init__(self, url: str) -> None:
        # No message quotes the URL, as one that is malformed could have its password anywhere.
        try:
            parts = urlsplit(url)
            port = parts.port or (443 if parts.scheme == "https" else 80)
            query = dict(parse_qsl(parts.query, keep_blank_values=True))
            authority = query.pop("ca", None)
            self.settings = {
                f"number_of_{name}": int(query.pop(name)) for name in ("shards", "replicas") & query.keys()
            }
        except ValueError:
            raise AnaphoraError(_URL_FORM) from None
        self.index = parts.path.strip("/") or DEFAULT_NAME
        plain = re.fullmatch(r"[a-z0-9][a-z0-9._-]*", self.index) and not (query or parts.fragment)
        if not (plain and parts.hostname and parts.scheme in ("http", "https")):
            raise AnaphoraError(_URL_FORM)
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/{self.index}"
        if authority and not os.access(authority, os.R_OK):
            raise AnaphoraError(f"Cannot read the certificate file {authority}.")
        user = unquote(parts.username or "") or os.environ.get("QA_OPENSEARCH_USER")
        password = unquote(parts.password or "") or os.environ.get("QA_OPENSEARCH_PASSWORD", "")
        self.client = OpenSearch(
            [{"host": parts.hostname, "port": port}],
            use_ssl=parts.scheme == "https",
            ca_certs=authority,
            http_auth=(user, password) if user else None,
            timeout=TIMEOUT_SECONDS,
            pool_maxsize=32,
        )

    def call(self, method: Callable[..., Any], **arguments: Any) -> Json:
        """A request of the client's, tried again while the cluster says that it is too busy."""
        with self._explained():
            for attempt in range(RETRIES + 1):
                try:
                    reply = method(**arguments)
                    break
                except exceptions.TransportError as error:
                    if error.status_code != 429 or attempt == RETRIES:
                        raise
                    time.sleep(BACKOFF_SECONDS * 2**attempt)
        if not isinstance(reply, dict):
            raise self.fault("did not answer as OpenSearch does")
        if reply.get("timed_out") or reply.get("failures") or reply.get("_shards", {}).get("failed"):
            raise self.fault("gave a partial result, as a shard failed or timed out")
        return reply

    def bulk(self, actions: list[Json]) -> None:
        """Index all of these. A reply of 200 can hold failures for single items, and those with 429 are sent again."""
        with self._explained():
            for _, item in helpers.streaming_bulk(
                self.client,
                actions,
                index=self.index,
                chunk_size=len(actions),
                max_chunk_bytes=8 << 20,
                raise_on_error=False,
                yield_ok=False,
                max_retries=RETRIES,
                initial_backoff=BACKOFF_SECONDS,  # type: ignore[arg-type]
            ):
                failure = item["index"]
                raise self.fault(f"did not take a passage ({failure['status']}: {failure['error'].get('type')})")

    def fault(self, what: str) -> StoreError:
        return StoreError(f"The cluster at {self.name} {what}. The index keeps its last commit.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.SSLError as error:
            raise self.fault(f"failed the TLS check ({error.error}). Name its authority with ?ca=FILE") from error
        except exceptions.ConnectionError as error:
            raise self.fault(f"cannot be reached ({type(error.info).__name__})") from error
        except (exceptions.AuthenticationException, exceptions.AuthorizationException) as error:
            hint = "Check QA_OPENSEARCH_USER and QA_OPENSEARCH_PASSWORD"
            raise self.fault(f"refused access ({error.status_code}). {hint}") from error
        except exceptions.TransportError as error:
            raise self.fault(f"refused a request ({error.status_code}: {str(error.error)[:200]})") from error
        except exceptions.SerializationError as error:
            raise self.fault("did not answer as OpenSearch does") from error


def tagged(tags: Collection[str]) -> Json:
    """A query for the passages with any of these tags, however many they are."""
    ordered = sorted(tags)
    chunks = [ordered[start : start + MAX_TERMS] for start in range(0, len(ordered) or 1, MAX_TERMS)]
    return {"bool": {"should": [{"terms": {"tags": chunk}} for chunk in chunks]}}
