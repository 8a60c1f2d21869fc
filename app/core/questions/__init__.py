"""An agent's questions to the user: which are open, how they are presented, and what answers them."""
