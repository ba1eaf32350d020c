"""What can be read from a scorecard beyond its tallies.

Each module is a pure function that gives a frozen result. A result carries its own words (`cells`,
`sentences`), its `to_json`, and the `Selection` of rows behind it, so window, terminal and report agree.
Only `settings` and `conditions` touch a study.
"""
