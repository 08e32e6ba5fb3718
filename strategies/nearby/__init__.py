"""The one catalogue of ways to make a flow near another. findings/shrink has the edits that simplify.

The aimed search, the search near a pin and `fuzz FLOW` each choose from it.
"""
