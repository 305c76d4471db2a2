"""The object model as JSON."""
