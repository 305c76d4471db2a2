"""Looking at a whole corpus, and changing it: its inventory, replacements, inconsistencies and its dictionary."""
