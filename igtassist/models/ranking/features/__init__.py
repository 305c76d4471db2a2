"""Stage 3: what the counts say about each candidate, as numbers that name no word or gloss."""
