"""The one classifier: statistics, explanation and evaluation."""
