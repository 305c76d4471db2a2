"""Chosen sentences as examples, and a whole corpus as one document, website or dataset."""
