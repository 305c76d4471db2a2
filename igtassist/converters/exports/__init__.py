"""Formats that are written, and (but for JSON) never read."""
