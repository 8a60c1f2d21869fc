"""Setting Saywell up: what the dialog, the first-run guide and `saywell doctor` ask of the app."""
