"""Questions, mistakes, quiz and homework rules. Time and randomness are passed in."""
