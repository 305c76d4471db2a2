"""Stage 4: the network that ranks the candidates, its shipped weights, and their adaptation to a corpus."""
