"""Whether the user is at the machine: the screen lock, and waking from sleep."""
