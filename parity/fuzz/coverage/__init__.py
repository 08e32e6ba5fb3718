"""How much of the Flowfile under test the generators reach."""
