"""What staff do before and during an exam: settings, accommodations and the live board."""
