"""The stages of `select` and `fit`, in order: read or fit, find the posterior, select."""
