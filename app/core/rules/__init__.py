"""How events move the machines: one module for each part of the conversation."""
