"""The Prefect servers that flows talk to."""
