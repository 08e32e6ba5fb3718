"""A flow as plain data: loading it, editing it, and what its settings mean."""
