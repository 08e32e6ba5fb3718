"""One module for each member of `Side`, under the same name."""
