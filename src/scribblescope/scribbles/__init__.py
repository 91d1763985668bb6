"""Kellogg's 20 basic scribbles: the table of classes and the classifier."""
