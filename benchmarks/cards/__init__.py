"""ID cards, composed from the public face sets."""
