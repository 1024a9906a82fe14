"""The published error rates: `make accuracy` measures them and writes docs/evidence/accuracy.md."""
