"""One reader for each format of ink file. `ink.reading` chooses between them."""
