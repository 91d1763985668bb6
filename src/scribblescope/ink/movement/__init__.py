"""How strokes were drawn: speed, pauses, smoothness and pressure."""
