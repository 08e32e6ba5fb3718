"""The one check of a case, and the one status that it gives each side."""
