"""What a project may say: Hydra's config groups, and the structured schema in `schema/`. Private."""
