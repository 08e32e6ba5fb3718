"""All that the harness knows of Flowfile's code. Importing a module of this package does not import Flowfile."""
