"""The default engine: counts propose analyses, and a network ranks them."""
