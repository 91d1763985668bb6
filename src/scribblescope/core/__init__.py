"""Errors, files, parallel work, statistics and wording: what every other layer stands on."""
