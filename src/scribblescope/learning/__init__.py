"""The estimator contract, network helpers and model files."""
