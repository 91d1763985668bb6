"""Tables of samples, a row for each. JSON, XML and data frames of points are read as tables too."""
