"""What the commands do, callable from Python. Nothing here prints."""
