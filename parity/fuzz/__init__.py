"""The search: which cases a run makes, and what it does with those that diverge."""
