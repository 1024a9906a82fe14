"""Five published systems, each beside Sameface on the same public faces."""
