"""Spreadsheets and plain text."""
