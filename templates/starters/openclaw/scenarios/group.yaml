# yaml-language-server: $schema=../../../../schemas/facts.schema.json
# A group never gets MEMORY.md. Try: promptc diff scenarios/direct.yaml scenarios/group.yaml
session:
  chat: group
turn:
  channel: discord
