"""One way to open input, and one to write output."""
