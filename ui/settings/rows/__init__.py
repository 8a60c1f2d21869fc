"""The rows of the dialog and the guide, one for each setting or thing to try."""
