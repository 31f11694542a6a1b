"""What commands and front ends say to each other: events, replies and the port."""
