"""`merge`: bring a text's analyses back into the ELAN file that it came from."""
