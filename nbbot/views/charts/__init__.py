"""Pictures for a phone's screen. Importing any of these modules loads matplotlib."""
