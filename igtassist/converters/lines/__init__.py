"""Sentences that are kept as whole lines, one under another, in ELAN tiers or Toolbox fields."""
