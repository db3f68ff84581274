"""The smallest shared parts: array types, the gene test, threads and workers."""
