"""What people type into a plain text file: stories, sentences with translations, and the examples of a paper."""
