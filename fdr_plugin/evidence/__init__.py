"""What passes from stage to stage: readings, site evidence and decisions."""
