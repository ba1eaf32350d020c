import shutil

import pytest

from metrics.alerts.formats import presets

SAMPLES = [
    "frigate/api-events.json",
    "frigate/mqtt-events.jsonl",
    "frigate/frigate.db",
    "frigate-review/api-review.json",
    "zoneminder/events.json",
    "unifi-protect/events.json",
    "hikvision/alerts.xml.log",
    "axis/metadata-stream.xml.log",
    "onvif/notify.xml",
    "nx-witness/getEvents.json",
    "nx-witness/rest-v4-events-log.json",
    "deepstream/full.jsonl",
    "deepstream/minimal.jsonl",
    "nist-actev/system-output.json",
]
CLIP = ["--cameras", "gate", "--set", "clip_start=2025-06-14T12:05:00Z"]
OWN = {
    "genetec": """
        only = [{ path = "Triggering event", not_among = "Manual action" }]
        day_first = false
        fields = { camera = "Source", type = "Alarm", start = "Source time" }
    """,
    "milestone": """
        zone = "UTC"
        fields = { camera = "SourceName", type = "Message", start = "Timestamp" }
    """,
    "kisa": """
        records = "**.Alarms.Alarm"
        [fields]
        type = "**.Alarms.Alarm.AlarmDescription"
        start = "**.Alarms.Alarm.StartTime"
        duration = "**.Alarms.Alarm.AlarmDuration"
    """,
    "aws-rekognition": """
        records = "Labels"
        rule = "repeats"
        gap = 1
        [fields]
        type = "Labels.Label.Name"
        start = [
            { path = "Labels.StartTimestampMillis", unit = "ms" },
            { path = "Labels.Timestamp", unit = "ms" },
        ]
        end = { path = "Labels.EndTimestampMillis", unit = "ms" }
        score = { path = "Labels.Label.Confidence", unit = "%" }
    """,
    "azure-video-indexer": """
        records = "videos.insights.labels.instances"
        only = [{ path = "videos.insights.labels.name", among = "person" }]
        [fields]
        type = "videos.insights.labels.name"
        start = "videos.insights.labels.instances.start"
        end = "videos.insights.labels.instances.end"
        score = "videos.insights.labels.instances.confidence"
    """,
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_each_sample_gives_its_alerts_and_is_recognised(bring, alerts, expected, shared, sample):
    preset, file = sample.split("/")[0], shared / "alert-exports" / sample
    camera = ["--cameras", "gate"] if preset in ("axis", "onvif") else []
    bring(file, "--format", preset, *camera)
    assert alerts() == expected(preset)
    said = bring(file, *camera)
    assert f"Recognised as {presets()[preset].title}" in said and "Imported 0 alerts" in said
    assert alerts() == expected(preset)


@pytest.mark.parametrize("preset", ["frigate", "nx-witness", "deepstream"])
def test_the_same_alerts_in_another_format_add_nothing(bring, alerts, expected, shared, preset):
    for sample in SAMPLES:
        if sample.startswith(f"{preset}/"):
            bring(shared / "alert-exports" / sample)
    assert alerts() == expected(preset)


@pytest.mark.parametrize(
    ("folder", "files", "options"),
    [
        ("genetec", ["alarm-report.csv"], []),
        ("milestone", ["get-alarmline.csv"], []),
        ("kisa", ["gate_0001.xml", "gate_0002.xml"], CLIP),
        ("aws-rekognition", ["labels-segments.json"], CLIP),
        ("aws-rekognition", ["labels-timestamps.json"], CLIP),
        ("azure-video-indexer", ["insights.json"], CLIP),
    ],
)
def test_a_users_mapping_reaches_the_others(
    bring, alerts, expected, shared, tmp_path, folder, files, options
):
    (tmp_path / "own.toml").write_text(OWN[folder])
    for file in files:
        bring(shared / "alert-exports" / folder / file, "--format", "own.toml", *options)
    assert alerts() == expected(folder)


def test_a_saved_mapping_is_found_by_name(run, bring, alerts, expected, shared):
    file = shared / "alert-exports/milestone/get-alarmline.csv"
    bring(file, "--column", "type=Message", "--tz", "UTC", "--save-as", "Our VMS", "--dry-run")
    bring(file, "--format", "our vms")
    assert alerts() == expected("milestone")
    assert "Our VMS" in run("alerts", "formats")
    assert "'frigate'" in bring(file, "--format", "frigat", refused=True)


def test_a_log_that_names_no_camera_covers_only_its_own(bring, shared):
    said = bring(shared / "alert-exports/onvif/notify.xml")
    assert "names no camera" in said and "cover notify, all the time" in said


def test_frames_need_a_rate_and_failed_videos_are_pointed_out(bring, alerts, expected, shared, tmp_path):
    file = shutil.copy(shared / "alert-exports/nist-actev/system-output.json", tmp_path)
    assert "file-index.json" in bring(file, refused=True)
    assert "failed to analyse '2025-06-14.14-10-00" in bring(file, "--set", "fps=30")
    assert alerts() == expected("nist-actev")


@pytest.mark.parametrize("preset", sorted(set(presets()) - {"frigate"}))
def test_the_wrong_preset_never_passes_for_a_quiet_system(run, bring, shared, preset):
    file = shared / "alert-exports/frigate/mqtt-events.jsonl"
    if preset == "frigate-review":
        assert "None of its records is an alert" in bring(file, "--format", preset)
    else:
        assert "Choose a format" in bring(file, "--format", preset, refused=True)


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("rools = 1", "rools"),
        ("[fields]\nkamera = 'a'", "kamera"),
        ("fields.type = { path = 'a', pattern = '(' }", "pattern"),
        ("fields.type = { path = 'a', pattern = 'a' }", "brackets"),
        ("fields.fps = { path = 'a', lookup = { file = '../b', take = 'c' } }", "file"),
        ("layout = 3", "layout"),
        ("records = ", "TOML"),
    ],
)
def test_a_faulty_mapping_is_refused_with_its_place(bring, tmp_path, toml, cause):
    (tmp_path / "m.toml").write_text(toml)
    assert cause in bring("a.json", "--format", "m.toml", text="[]", refused=True)
