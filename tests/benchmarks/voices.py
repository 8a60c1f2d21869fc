"""Times a voice from a reply's end to its first sample in the player, and finds the gaps in a long reading.

python -m tests.benchmarks.voices [ENGINE [VOICE]] [--speed 1.5] [--busy 2]
"""

import argparse
import asyncio
import statistics
import sys
import time
from concurrent.futures import Future
from contextlib import ExitStack

from saywell.app.main.catalogue import VOICES
from saywell.app.speech.speakable.language import detector, guess_language
from saywell.app.system.process import switch_threads_often
from saywell.audio.playback.feed import TAKEN_AHEAD
from saywell.audio.playback.player import Player
from saywell.audio.playback.speaker import TextSpeaker

RATE, BLOCK = 48_000, 480
RUNS = 9
FIRST_SENTENCES = {
    "short": "All {} tests pass.",
    "usual": "Your order is number {} and it will be ready soon.",
    "long": "The late fee of invoice {} now applies only after the full grace period of thirty days has "
    "gone by without any payment from the customer.",
}
READING = """\
Done. I moved the retry logic out of the client and into a small module of its own so that the worker and
the command line can share it. Two tests failed at first. Both assumed that a timeout raises at once, which
was never true on Windows, so I changed them to wait for the error. One thing is left. The migration that
adds the new column has not been run against the staging database because I have no password for it. No
rush. It takes about a minute, locks nothing, and can be undone with one command. Shall I open the pull
request now?"""


class TimedPlayer(Player):
    def __init__(self):
        super().__init__()
        self.start(RATE)
        self.first = asyncio.get_running_loop().create_future()
        self.speaker = TextSpeaker(self, self.opened)

    def opened(self):
        (opened := Future()).set_result(None)
        return opened

    def add(self, *items):
        super().add(*items)
        if not self.first.done():
            self.first.set_result((time.perf_counter(), time.process_time()))

    def speak(self, voice, text):
        return asyncio.create_task(self.speaker.speak(voice, text, guess_language(text), 0, lambda *_: None))


async def first_sample(voice, text, speed):
    """In milliseconds, by the clock and of CPU."""
    player = TimedPlayer()
    player.speaker.speed = speed
    began = time.perf_counter(), time.process_time()
    speaking = player.speak(voice, text)
    ended = await player.first
    speaking.cancel()
    player.speaker.close()
    await asyncio.sleep(0.3)
    return [1000 * (end - start) for start, end in zip(began, ended, strict=True)]


async def reading(voice, speed):
    player, gaps, dry, blocks = TimedPlayer(), [], 0, 0
    player.speaker.speed = speed
    cpu, speaking = time.process_time(), player.speak(voice, READING)
    began, _ = await player.first
    last = 0
    while not speaking.done():
        await asyncio.sleep(max(0, began - TAKEN_AHEAD + blocks * BLOCK / RATE - time.perf_counter()))
        block, blocks = player.pull(BLOCK)[0], blocks + 1
        if len(block) and dry:
            gaps.append((dry / RATE, last != 0))
            dry = 0
        dry += BLOCK - len(block)
        last = block[-1] if len(block) else last
    await speaking
    seconds, lengths = blocks * BLOCK / RATE, [length for length, _ in gaps]
    print(
        f"reading of {seconds:.0f} s: {len(gaps)} gaps ({sum(inside for _, inside in gaps)} in mid-word), "
        f"{sum(lengths):.2f} s in all; {(time.process_time() - cpu) / seconds:.2f} s of CPU a second"
    )


async def main(arguments):
    [engine] = (each for each in VOICES if each.info.name == arguments.engine)
    voice = engine().make(arguments.voice, lambda download: None, lambda topic, message: print(message))
    detector()
    switch_threads_often()
    await voice.start()
    with ExitStack() as stack:
        for _ in range(arguments.busy):
            stack.callback((await asyncio.create_subprocess_exec(sys.executable, "-c", "while 1: 0")).kill)
        for name, text in FIRST_SENTENCES.items():
            runs = [await first_sample(voice, text.format(run + 2), arguments.speed) for run in range(RUNS)]
            clock, cpu = zip(*runs, strict=True)
            print(
                f"{name}: median {statistics.median(clock):.0f} ms, slowest {max(clock):.0f} ms; "
                f"CPU {statistics.median(cpu):.0f} ms"
            )
        await reading(voice, arguments.speed)
    await voice.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", nargs="?", default="piper", choices=["piper", "kokoro"])
    parser.add_argument("voice", nargs="?")
    parser.add_argument("--speed", type=float, default=1.0)
    parser.add_argument("--busy", type=int, default=0, help="how many processes spin meanwhile")
    asyncio.run(main(parser.parse_args()))
