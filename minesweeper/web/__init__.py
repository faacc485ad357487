"""The game in a browser: a JSON back end, and the pages that use it."""
