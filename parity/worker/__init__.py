"""The process that runs Flowfile. Nothing outside this package imports Flowfile or this package."""
