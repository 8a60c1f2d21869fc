"""Text for the ear: a reply's tags, what is said for it, and its speakable form."""
