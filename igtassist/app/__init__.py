"""The app: a small local server, and plain HTML, CSS and JavaScript, over a `Workspace` that knows no HTTP."""
