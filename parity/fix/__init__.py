"""From a ledger entry to a checked patch."""
