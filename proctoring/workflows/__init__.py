"""What somebody does that touches several of the packages below. Views, sockets, commands and tasks all call these."""
