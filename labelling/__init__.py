"""All that a reviewer may know: the study, its footage, the standard and the labels."""
