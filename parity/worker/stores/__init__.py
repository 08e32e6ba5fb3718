"""What a case reads and writes: the scratch folder, the private catalog and the local servers."""
