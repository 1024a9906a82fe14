"""What Sameface costs: `make benchmark`."""
