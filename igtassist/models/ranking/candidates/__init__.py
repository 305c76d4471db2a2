"""Stage 2: the analyses that a word could have. `search.py` runs it.

The scores in this stage are rough log probabilities, and their numbers were set by hand. They only decide what is put
before the network, which learns how far to trust each kind of evidence.
"""
