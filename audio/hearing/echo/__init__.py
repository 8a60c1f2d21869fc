"""Echo cancellation, which keeps Saywell's own voice out of what it hears."""
