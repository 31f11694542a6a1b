"""Front ends turn what people do into events, and deliver the replies."""
