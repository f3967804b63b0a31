"""One thin task for each step of the graph, named for its stage, and the cache around them. Private.

A task's module is imported only when its step has to run, and whatever it imports is part of that step's key.
"""
