"""An image or a title in, a vector out. Needs no Django."""
