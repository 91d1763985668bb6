"""Kellogg's stages of a whole drawing, the kinds of scribble in it, and where its marks lie."""
