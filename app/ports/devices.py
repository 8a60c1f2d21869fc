"""The microphones and speakers that the sound system has at one moment."""

from dataclasses import dataclass

# An amplifier that was switched off loses this much sound as it comes on.
WAKE_SECONDS = 0.15
# A Bluetooth connection has to be set up, and a television has to lock on to the signal.
SLOW_WAKE_SECONDS = 0.7


@dataclass(frozen=True, slots=True)
class Device:
    """A microphone or a speaker. Without a sound server, little is known but the first three fields."""

    name: str  # what the settings store
    label: str
    is_default: bool
    card: str = ""
    port: str = ""  # one device may serve both the loudspeakers and the headphone jack
    unplugged_ports: frozenset[str] = frozenset()

    # Speakers
    is_worn: bool = False
    wake_seconds: float = 0.0  # the seconds of sound that it would lose if it were opened now

    # Microphones
    is_muted: bool = False
    recorders: frozenset[str] = frozenset()  # the names of the other programs that record from it
    is_bluetooth: bool = False  # while it is open, its headset plays as a telephone does
    is_monitor: bool = False  # it gives what the computer plays, not what is said
    is_virtual: bool = False  # a monitor of something that no one hears, made to be recorded

    @property
    def is_plugged_in(self) -> bool:
        return self.port not in self.unplugged_ports

    @property
    def route(self) -> tuple[str, str, bool]:
        """When this changes, the sound takes another way, and the echo with it."""
        return self.name, self.port, self.is_monitor


@dataclass(frozen=True, slots=True)
class DeviceList:
    microphones: tuple[Device, ...] = ()
    speakers: tuple[Device, ...] = ()
