"""A file for each stage, with its Prefect tasks. Private.

A task imports the library inside its body. So a cached task loads nothing, and its key covers just the code it uses.
"""
