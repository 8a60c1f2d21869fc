"""A project's own names: where they come from, and how a transcript comes to spell them."""
