"""Programs for Flowfile's Python API, drawn from the signatures of the Flowfile under test."""
