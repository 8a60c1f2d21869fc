"""The main window's frame: its header, banners, menu and side panels."""
