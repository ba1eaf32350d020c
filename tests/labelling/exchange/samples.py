"""Small files in the layouts of other tools. The names of media are those of `gate_study`."""

import json

from labelling.reviews.imports import import_labels
from labelling.tables import EVENTS, REVIEWED, read_table
from tests.studies import write_table

FIRST, SECOND_FILE, THIRD = (f"gate_20260614_1200{second}.mp4" for second in ("00", "04", "20"))


def save(path, content):
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return path


def add(study, events, reviewed, reviewer="Ann", header="camera,type,start,end"):
    folder = study.path.parent
    return import_labels(
        study,
        read_table(write_table(folder / "e.csv", header, *events), EVENTS),
        read_table(write_table(folder / "r.csv", "camera,start,end,type", *reviewed), REVIEWED),
        reviewer,
    )


def observation(events, files=(FIRST,), **more):
    paths = [f"C:\\videos\\{name}" for name in files]
    return {
        "type": "MEDIA",
        "file": {"1": paths, "2": []},
        "media_info": {"length": dict.fromkeys(paths, 4.0)},
        "time offset": 0.0,
        "events": events,
    } | more


def boris_project(**observations):
    ethogram = {"fall": "State event", "shout": "Point event", "fire": "State event with coding map"}
    return {
        "project_format_version": "7.0",
        "behaviors_conf": {
            str(at): {"code": code, "type": kind} for at, (code, kind) in enumerate(ethogram.items())
        },
        "observations": observations,
    }


def press(time, code="fall", subject="", modifiers="", comment=""):
    return [time, subject, code, modifiers, comment, 0]


BORIS_TABLE = f"""\
Observation id,Observation type,Source,Time offset (s),Media duration (s),Weather,Subject,Behavior,\
Modifier #1,Behavior type,Start (s),Stop (s),Duration (s),Media file name,Comment start,Comment stop
one,Media file,player #1:v/{SECOND_FILE};v/{THIRD}|player #2:side.mp4,-2.5,4.000;4.000|8.000,rain,Ann,fall,\
hard,STATE,-1.5,0.25,1.75,v/{SECOND_FILE},slips,gets up
one,Media file,player #1:v/{SECOND_FILE};v/{THIRD}|player #2:side.mp4,-2.5,4.000;4.000|8.000,rain,\
No focal subject,shout,None,POINT,2.5,2.5,NA,v/{THIRD},,
"""

ELAN = f"""<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0">
  <HEADER TIME_UNITS="milliseconds">
    <MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/my%20videos/sound.wav" MIME_TYPE="audio/x-wav"/>
    <MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/my%20videos/{THIRD}" MIME_TYPE="video/mp4" TIME_ORIGIN="500"/>
  </HEADER>
  <TIME_ORDER>
    <TIME_SLOT TIME_SLOT_ID="ts1" TIME_VALUE="500"/><TIME_SLOT TIME_SLOT_ID="ts2" TIME_VALUE="1500"/>
    <TIME_SLOT TIME_SLOT_ID="ts3" TIME_VALUE="2500"/>
  </TIME_ORDER>
  <TIER TIER_ID="Fall"><ANNOTATION>
    <ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts2">
      <ANNOTATION_VALUE>by the door</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
  <TIER TIER_ID="visitor"><ANNOTATION>
    <ALIGNABLE_ANNOTATION ANNOTATION_ID="a2" TIME_SLOT_REF1="ts2" TIME_SLOT_REF2="ts3">
      <ANNOTATION_VALUE>shout</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
  <TIER TIER_ID="force" PARENT_REF="Fall"><ANNOTATION>
    <REF_ANNOTATION ANNOTATION_ID="a3" ANNOTATION_REF="a1">
      <ANNOTATION_VALUE>hard</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>
"""


def activity(signal, name="fall", file=THIRD):
    return {"activity": name, "activityID": 1, "localization": {file: signal}}


def actev(*activities):
    return {"filesProcessed": [FIRST, THIRD], "activities": list(activities)}


def region(start, end, name="fall", **more):
    value = {"ranges": [{"start": start, "end": end}], "timelinelabels": [name]}
    return {"id": f"r{start}", "type": "timelinelabels", "value": value} | more


def studio_task(*results, video=f"/data/upload/3/0a1b2c3d-{THIRD}", by=1):
    return {"id": 1, "data": {"video": video}, "annotations": [{"completed_by": by, "result": list(results)}]}
