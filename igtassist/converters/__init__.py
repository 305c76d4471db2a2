"""File formats. `formats` has the one table of them; no format imports another."""
