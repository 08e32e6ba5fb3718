"""What pytest users meet: `assert_parity`, the plugin and the corpus tests."""
