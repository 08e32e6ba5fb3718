"""Opening a flow in Flowfile, and running its engine or its exports."""
