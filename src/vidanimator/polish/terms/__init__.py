"""The terms of polish's least-squares problem, one kind in each file."""
