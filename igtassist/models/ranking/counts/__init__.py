"""Stage 1: what the glossed words show, counted."""
