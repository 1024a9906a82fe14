"""Real servers on loopback that nobody keeps: for development, the tests and the load test."""
