"""Reading a sweep: its values, its jobs and where they run."""
