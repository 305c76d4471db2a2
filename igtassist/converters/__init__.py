"""File formats. `registry` has the one table of them; no format imports another."""
