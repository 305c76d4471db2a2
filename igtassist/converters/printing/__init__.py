"""Interlinear text for readers: Word, LaTeX, a web page and a website. All show the examples of `examples.py`."""
