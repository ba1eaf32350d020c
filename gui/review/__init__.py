"""The reviewer's window, which never sees an alert."""
