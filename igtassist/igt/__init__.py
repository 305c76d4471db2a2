"""Interlinear glossed text and its notation. Nothing here imports another part of igtassist."""
