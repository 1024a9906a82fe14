"""Many students at once against real servers on loopback: real launches, real sockets, moving footage."""
