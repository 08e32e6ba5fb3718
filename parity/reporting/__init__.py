"""Scoreboards for people: the diff, the merge of shards, and the HTML page."""
