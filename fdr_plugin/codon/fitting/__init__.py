"""Maximum-likelihood estimates."""
