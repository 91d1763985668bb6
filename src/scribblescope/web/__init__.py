"""The studio: a local web app over one study file."""
