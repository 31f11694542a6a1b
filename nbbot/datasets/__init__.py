"""One owner's datasets: their rows, their history and their models."""
