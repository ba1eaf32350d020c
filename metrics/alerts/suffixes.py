"""The endings of files that may hold alerts. Nothing is imported here, so a window can ask at once."""

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
RECORD_SUFFIXES = (".json", ".jsonl", ".ndjson", ".xml", ".log", ".db", ".sqlite", ".sqlite3")
ALERT_SUFFIXES = TABLE_SUFFIXES + RECORD_SUFFIXES
