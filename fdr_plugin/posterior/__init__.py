"""From a reading to the posterior of each site."""
