"""Edge cases for a user's own flow. Rows are nearly free and runs are dear, so one table holds many of them."""
