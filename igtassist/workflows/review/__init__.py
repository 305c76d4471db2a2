"""A review: the words that wait, the decisions on them, their undoing, and keeping them. It knows no page."""
