"""The review page: a small local server, and plain HTML, CSS and JavaScript."""
