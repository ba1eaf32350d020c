"""The dialogs that take labels into and out of a study."""
