"""The screen on which a whole corpus is looked at and changed."""
