"""What a study holds: children, visits, drawings, labels and scores."""
