"""Each module here has `ROWS`, a list of `Row` and `Socket`."""
