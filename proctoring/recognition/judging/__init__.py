"""What observations add up to over time: outcomes and incidents."""
