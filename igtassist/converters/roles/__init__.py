"""Which ELAN tier or Toolbox marker holds what: `evidence` measures, `scorer` weighs, `assignment` chooses."""
