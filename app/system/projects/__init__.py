"""A project's folder, its files, and what the user has chosen for it."""
