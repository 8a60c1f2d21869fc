"""The settings: one TOML file that a person and the app both edit."""
