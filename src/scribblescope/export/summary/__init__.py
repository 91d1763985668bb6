"""A study summarised by drawing, by child and by age, with its figures."""
