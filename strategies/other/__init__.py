"""Edits that make a case other than it is, for the searches near a case. findings/shrink has those that simplify."""
