"""A small LMS for the demo and the tests. It reaches Sameface as any platform does: by HTTP and signed tokens."""
