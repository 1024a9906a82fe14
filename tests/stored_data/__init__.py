"""Made-up people with every kind of record, and a fixture of them as they are stored."""
