"""Dictionaries and word lists."""
