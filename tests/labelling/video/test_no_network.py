"""No file, whatever it says or is called, makes Truthreel open a network address."""

import socket
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

import av
import pytest

from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.footage.reel import Reel
from labelling.packs.cutting import Cutter
from labelling.scan.scanner import scan_piece
from labelling.video.container import fingerprint, open_video
from labelling.video.excerpts import save_clip
from labelling.video.index import load_index
from labelling.video.probe import probe
from labelling.video.reader import Reader, glimpse
from tests.footage_maker import make_footage, recording_of

PLAYLISTS = {
    "m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nhttp://{0}/a.ts\n#EXT-X-ENDLIST\n",
    "ffconcat": "ffconcat version 1.0\nfile http://{0}/a.ts\n",
    "mpd": (
        '<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" profiles="urn:mpeg:dash:profile:isoff-on-demand:2011">'
        '<Period><AdaptationSet mimeType="video/mp4"><Representation id="1">'
        "<BaseURL>http://{0}/a.mp4</BaseURL></Representation></AdaptationSet></Period></MPD>"
    ),
    "asx": '<asx version="3.0"><entry><ref href="http://{0}/a.asf"/></entry></asx>',
}


@pytest.fixture
def listener():
    """Its address, and the calls that it has had. It hangs up at once."""
    calls, over = [], threading.Event()

    def answer():
        while not over.is_set():
            with suppress(TimeoutError), server.accept()[0]:
                calls.append(True)

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(0.02)
        (thread := threading.Thread(target=answer)).start()
        yield f"127.0.0.1:{server.getsockname()[1]}", calls
        over.set()
        thread.join()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def test_the_listener_hears_a_playlist_that_is_opened_unguarded(listener, tmp_path):
    address, calls = listener
    (playlist := tmp_path / "a.m3u8").write_text(PLAYLISTS["m3u8"].format(address), encoding="ascii")
    with pytest.raises(av.FFmpegError):
        av.open(playlist, options={"protocol_whitelist": "file,http,tcp"})
    assert calls


@pytest.mark.parametrize("kind", PLAYLISTS)
def test_a_playlist_reaches_nothing(listener, tmp_path, kind):
    address, calls = listener
    for name in (f"a.{kind}", "a.mp4"):
        (playlist := tmp_path / name).write_text(PLAYLISTS[kind].format(address), encoding="ascii")
        for read in (probe, lambda path: load_index(path, None), lambda path: glimpse(path, 0)):
            with pytest.raises(Refusal):
                read(playlist)
    assert not calls


def test_a_path_that_looks_like_an_address_is_a_path(listener):
    address, calls = listener
    with pytest.raises(Refusal, match="cannot be read"):
        open_video(Path(f"tcp://{address}"))
    assert not calls


def test_a_playlist_that_passes_for_footage_reaches_nothing(listener, tmp_path):
    """As in someone else's study, whose fingerprint and index may vouch for it."""
    address, calls = listener
    clip = make_footage(tmp_path / "a.ts")
    recording, index = recording_of(clip), load_index(clip, None)
    clip.write_text(PLAYLISTS["m3u8"].format(address), encoding="ascii")
    recording = replace(recording, fingerprint=fingerprint(clip))
    for use in (
        lambda: Reader(clip, index),
        lambda: Cutter(clip, index, print),
        lambda: scan_piece(recording, 0),
        lambda: save_clip(Reel([recording]), "gate", ZoneInfo("UTC"), (0, SECOND), tmp_path / "out.mp4"),
    ):
        with pytest.raises(Refusal):
            use()
    assert not calls
