"""What each app adds to the demo."""
