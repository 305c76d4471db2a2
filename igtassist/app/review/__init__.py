"""What the review screen can ask for, and what it is told."""
