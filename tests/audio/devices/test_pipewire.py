"""Most desktops run PipeWire, which speaks PulseAudio's protocol but describes things in its own way."""

import os
from concurrent.futures import ThreadPoolExecutor

from saywell.audio.devices import probes
from tests.rig.sound.device_thread import device_thread, soon
from tests.rig.sound.pipewire import pactl, pipewire
from tests.rig.sound.room import devices_used_by, recorder


def plug(kind, name, *module):
    loaded = pactl("load-module", *module, f"{kind}_name={name}")
    soon(lambda: f"\t{name}\t" in pactl("list", "short", f"{kind}s"))
    pactl(f"set-default-{kind}", name)
    soon(lambda: pactl(f"get-default-{kind}") == name)
    return loaded


def used_by(program="Saywell"):
    return devices_used_by(program, pactl)


def shared():
    return {device.name for device in probes.microphones() if device.recorders}


def test_a_day_on_pipewire():
    import pulsectl

    with pipewire(), device_thread() as app:
        # The microphone hears the speaker, and not the headphones.
        plug("sink", "speaker", "module-null-sink")
        microphone = ("source", "mic", "module-remap-source", "master=speaker.monitor")
        mic = plug(*microphone)
        app.listen()
        app.play(60)
        soon(lambda: app.pipeline.peak > 0.2 and used_by() == {"mic", "speaker"})

        headphones = plug("sink", "headphones", "module-null-sink")
        soon(lambda: used_by() == {"mic", "headphones"})
        assert app.losses == 0
        pactl("unload-module", headphones)
        soon(lambda: used_by() == {"mic", "speaker"})
        assert app.losses == 1

        cleaned = pactl("load-module", "module-remap-source", "source_name=cleaned", "master=mic")
        with pulsectl.Pulse("a meter") as meter, ThreadPoolExecutor() as pool:
            pool.submit(meter.get_peak_sample, "mic", 1.0)
            soon(lambda: used_by("a meter"))
            assert shared() == set()
        with recorder(dict(os.environ), "cleaned"):
            soon(lambda: app.sharing == [True])
        pactl("unload-module", cleaned)

        pactl("unload-module", mic)
        soon(lambda: "No microphone is connected" in app.trouble and used_by() == {"speaker"})
        plug(*microphone)
        app.wait_until_hearing()
        assert used_by() == {"mic", "speaker"}
