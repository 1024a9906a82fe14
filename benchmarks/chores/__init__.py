"""Large jobs that must not disturb an exam. docs/evidence/page-speed.md has the figures."""
