"""Log-likelihoods and their gradients, for all classes of sites at once."""
