"""Games that any number of workers and hosts share through one database."""
