"""The known divergences, and whether a failure is one of them."""
