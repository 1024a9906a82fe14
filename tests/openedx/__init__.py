"""The Proctoring Services standard, against Open edX's own platform code."""
