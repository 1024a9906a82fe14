"""The queue, evidence, decisions, replies and exports."""
