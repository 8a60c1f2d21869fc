"""What Saywell says, and when."""
