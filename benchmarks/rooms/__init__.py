"""Room photos, phone check-in and the duplicate search, measured on public faces."""
