import json

import pytest

T = 1_750_000_000
FIELDS = "fields = { camera = 'c', type = 'k', start = 't', state = 's' }"


def table(*rows, header="camera,type,start,end,score"):
    lines = (f"gate,a,{T + start},{'' if end is None else T + end},{score}" for start, end, score in rows)
    return "\n".join([header, *lines, ""])


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "together"),
    [
        ([(0, 5, 0.841)], [(0, 5, 0.84), (9, 10, 0.5)], [(0, 5), (9, 10)]),
        ([(0, None, 0.4)], [(0, 5, 0.9)], [(0, 5)]),
        ([(0, 5, 0.4)], [(0, 8, 0.9)], [(0, 5), (0, 8)]),
        ([(0, 5, 0.4)], [(0, 5, 0.9)], [(0, 5), (0, 5)]),
        ([(0, 5, 0.4), (0, 8, 0.9)], [(0, 8, 0.9), (0, 9, 0.9)], [(0, 5), (0, 8), (0, 9)]),
        ([(0, 5, 0.4)], [(5, 8, 0.9)], [(0, 8)]),
        ([(0, 5, 0.4)], [(3, 8, 0.9)], [(0, 5), (3, 8)]),
        ([], [(0, 5, 0.4), (0, 5, 0.4)], [(0, 5), (0, 5)]),
    ],
    ids=["rounded", "was open", "other end", "other score", "twins", "cut", "overlap", "one file"],
)
def test_two_tables_together(bring, alerts, first, second, together, backwards):
    for number, rows in enumerate((second, first) if backwards else (first, second)):
        bring(f"{number}.csv", text=table(*rows))
    assert [each[2:4] for each in alerts(T)] == together


@pytest.mark.parametrize(
    ("rule", "messages", "whole"),
    [
        ("rule = 'repeats'\ngap = 5", [(0, ""), (3, ""), (6, ""), (9, ""), (30, "")], [(0, 9), (30, 30)]),
        (
            "rule = 'states'\ngap = 9",
            [(0, "on"), (3, "on"), (6, "off"), (8, "on"), (30, "off")],
            [(0, 6), (8, 30)],
        ),
    ],
    ids=["heartbeats", "states"],
)
@pytest.mark.parametrize(("until", "since"), [(1, 1), (2, 2), (3, 3), (4, 4), (2, 1), (4, 1), (3, 2), (2, 0)])
def test_a_log_gives_the_same_alerts_wherever_it_is_cut(
    bring, alerts, tmp_path, rule, messages, whole, until, since
):
    (tmp_path / "m.toml").write_text(f"{rule}\n{FIELDS}")
    for name, part in (("1.json", messages[:until]), ("2.json", messages[since:])):
        records = [{"c": "gate", "k": "a", "t": T + time, "s": state} for time, state in part]
        bring(name, "--format", "m.toml", text=json.dumps(records))
    assert [each[2:4] for each in alerts(T)] == whole


def test_a_stop_that_never_comes_does_not_swallow_later_alerts(bring, alerts, tmp_path):
    (tmp_path / "m.toml").write_text(f"rule = 'states'\ngap = 60\n{FIELDS}")
    text = f"c,k,t,s\ngate,a,{T},off\ngate,a,{T + 1},on\n\ngate,a,{T + 2},on\ngate,a,{T + 500},on\n"
    said = bring("a.csv", "--format", "m.toml", text=text)
    assert "4 rows read: 2 alerts, 1 merged into them, 1 left out (a stop with no start)" in said
    assert [each[2:4] for each in alerts(T)] == [(1, 1), (500, 500)]


def test_devices_that_share_a_channel_number_stay_apart(bring, alerts):
    post = (
        "<EventNotificationAlert><ipAddress>192.0.2.{}</ipAddress><channelID>1</channelID>"
        "<dateTime>2025-06-14T14:05:10Z</dateTime><eventType>VMD</eventType></EventNotificationAlert>"
    )
    bring("a.log", text=post.format(1) + post.format(2))
    assert [each[0] for each in alerts()] == ["1 (192.0.2.1)", "1 (192.0.2.2)"]


def test_only_the_same_track_goes_on_across_an_edge(bring, alerts):
    for name, frames in (("1.jsonl", [(0, 7), (1, 7)]), ("2.jsonl", [(2, 8), (3, 7)])):
        lines = (
            {"@timestamp": T + time, "sensorId": "gate", "objects": [f"{track}|0|0|9|9|Car"]}
            for time, track in frames
        )
        bring(name, text="\n".join(map(json.dumps, lines)))
    assert [each[2:4] for each in alerts(T)] == [(0, 3), (2, 2)]


def test_lists_of_one_file_add_up_unless_they_are_rivals(bring, alerts):
    lists = {"people": ("person", T), "cars": ("car", T), "muted": ("car", T + 9)}
    text = json.dumps(
        {key: [{"camera": "gate", "type": name, "start": at}] for key, (name, at) in lists.items()}
    )
    said = [bring("a.json", "--records", key, text=text) for key in ("people", "muted", "cars")]
    assert ["replaces" in each for each in said] == [False, False, True]
    assert [each[1:3] for each in alerts(T)] == [("car", 0), ("person", 0)]
