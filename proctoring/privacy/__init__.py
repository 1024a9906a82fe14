"""Runs the retention, export and erasure rules that each app declares."""
