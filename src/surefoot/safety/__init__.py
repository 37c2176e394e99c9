"""Site policy and secrets, as plain rules with no browser in them."""
