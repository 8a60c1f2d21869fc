import os

# No test may reach the machine's own desktop, or fail because the developer's screen is locked.
os.environ["DBUS_SYSTEM_BUS_ADDRESS"] = os.environ["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"
