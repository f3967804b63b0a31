"""What the commands and the API do: check a project, run its flow, and write its folder. Private."""
