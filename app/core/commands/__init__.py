"""What each spoken command does. A handler returns False when it has nothing to act on."""
