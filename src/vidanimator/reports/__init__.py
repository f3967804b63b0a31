"""Pages and tables for people to read: what sweeps and studies share, and a sweep's gallery. Private."""
