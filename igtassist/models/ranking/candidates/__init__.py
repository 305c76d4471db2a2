"""Stage 2: the analyses that a word could have."""
