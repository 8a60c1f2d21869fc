"""An agent's questions to the user: which are open, how they are put, and what answers them."""
