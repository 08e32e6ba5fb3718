"""Finding the release or the commit at which a divergence began or ended."""
