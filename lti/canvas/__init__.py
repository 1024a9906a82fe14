"""Canvas's REST API: access codes, and reconciling its attempts with what was watched."""
