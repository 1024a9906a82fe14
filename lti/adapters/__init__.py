"""One class for each LMS. `SAMEFACE_ADAPTERS` names them, and nothing else asks which LMS a platform is."""
