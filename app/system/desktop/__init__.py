"""What the operating system's desktop offers: its bus, its menus, its language and starting at login."""
