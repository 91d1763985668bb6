"""People's answers: samples, blind ratings, reviews and agreement."""
