import threading

from labelling.video.decoder import Decoder, Needs
from tests.footage_maker import make_footage, recording_of


def test_the_cache_keeps_the_most_urgent_frames_that_fit(tmp_path):
    woken = threading.Semaphore(0)
    decoder = Decoder(woken.release, cache_bytes=300_000)
    clip = decoder.clip(recording_of(make_footage(tmp_path / "a.mp4", frames=100, gop=100)))
    clip.prepare()
    wanted = [(clip, number) for number in range(99, -1, -1)]
    decoder.want(Needs(wanted))
    while not decoder.picture(wanted[0]):
        assert woken.acquire(timeout=30)
    decoder.want(Needs())
    held = {number: picture for _, number in wanted if (picture := decoder.picture((clip, number)))}
    decoder.shutdown()
    assert sum(picture.bytes for picture in held.values()) <= 300_000
    assert set(held) >= set(range(93, 100))


def test_a_picture_that_was_looked_for_is_announced_though_it_came_as_a_guess(tmp_path):
    looked, announced = threading.Event(), threading.Event()

    def wake():
        looked.wait(30)
        if guesses[-1] in decoder._cache:
            announced.set()

    decoder = Decoder(wake)
    clip = decoder.clip(recording_of(make_footage(tmp_path / "a.mp4", frames=50, gop=50)))
    clip.prepare()
    guesses = [(clip, number) for number in range(50)]
    decoder.want(Needs(guesses, resting=True))
    assert decoder.picture(guesses[-1]) is None
    looked.set()
    assert announced.wait(30)
    decoder.shutdown()
