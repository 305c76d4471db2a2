"""The review screen: going through words, and saving each decision into its file."""
