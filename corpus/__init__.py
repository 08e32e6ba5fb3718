"""Pinned flows and the ledger of known divergences. Data only."""
