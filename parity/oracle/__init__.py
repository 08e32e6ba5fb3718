"""What a flow promises about its output, and whether two frames agree on that much."""
