"""The parts of prepare_prior_corpora.py."""
