"""The store in an OpenSearch cluster. It needs the `opensearch` extra."""
