"""Puts answers through their cases, in this process or in workers, and trusts nothing that they send."""
