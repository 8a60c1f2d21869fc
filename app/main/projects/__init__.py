"""Projects: a folder with a coding agent. Which there are, and opening and closing them."""
