"""Chromium, a real Moodle with the plugin installed, and a real Sameface. `docs/moodle.md` says how to run it."""
