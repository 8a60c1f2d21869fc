"""The conversation's rules, its journal, the settings and the commands: where the parts are wired."""
