"""From a picture to a verdict: `vision` sees, `judging` decides, and `pipeline` joins them. No Django."""
