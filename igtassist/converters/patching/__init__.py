"""What all writing in place shares: the record of our suggestions, and the byte splice."""
