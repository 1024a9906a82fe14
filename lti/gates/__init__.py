"""How a quiz is held shut."""
