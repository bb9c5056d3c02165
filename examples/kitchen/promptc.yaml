# yaml-language-server: $schema=../../schemas/config.schema.json
agents:
  defaults:
    workspace: workspace
    userTimezone: Europe/Lisbon
prompt:
  vars:
    units: metric
    allergens: [peanuts, sesame]
