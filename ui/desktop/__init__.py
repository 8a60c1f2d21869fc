"""Saywell on the desktop: the Qt application, tray, overlay and notifications."""
