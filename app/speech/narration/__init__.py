"""The checks that a narrator's text must pass before it is spoken."""
