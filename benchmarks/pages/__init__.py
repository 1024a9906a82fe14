"""How long pages take with 100,000 attempts in PostgreSQL."""
