"""From what people type and save to a `Table`."""
