"""From unlabelled pages to labels: their groups, and what to label next."""
