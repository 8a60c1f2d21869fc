"""One module for each kind of written form, with the readers that put it into words."""
