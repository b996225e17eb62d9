"""The one reader of dates and amounts, for records and timelines."""
