"""The published error rates: `make accuracy` measures them and writes docs/accuracy.md."""
