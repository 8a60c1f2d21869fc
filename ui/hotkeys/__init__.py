"""The global hold-to-talk key."""
