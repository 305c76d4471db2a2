"""The CLDF dataset that igtassist writes, which holds every line of its texts, and reading it back."""
