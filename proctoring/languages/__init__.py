"""Languages and time zones: the catalogues, who reads in which, and how times are written."""
