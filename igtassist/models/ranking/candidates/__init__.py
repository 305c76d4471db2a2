"""Stage 2: the analyses that a word could have. `search.py` runs it.

The scores in this stage are rough log probabilities, whose numbers are not learned. They decide which candidates reach
the network. Several are also among its features, so a change to them needs a new prior.
"""
