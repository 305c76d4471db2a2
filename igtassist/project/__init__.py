"""A user's corpus: finding its files, its settings, its languages, its cached models and its backups."""
