"""The health of the service: probes, logs, the doctor and its page."""
