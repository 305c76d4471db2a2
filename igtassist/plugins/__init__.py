"""What gets installed into other programs."""
