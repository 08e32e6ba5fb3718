"""Aiming a run with --against at the code that differs from the base."""
