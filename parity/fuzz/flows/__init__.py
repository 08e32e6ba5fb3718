"""`parity fuzz FLOW`: a user's own graph on other data."""
