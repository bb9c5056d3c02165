# yaml-language-server: $schema=../../../../schemas/facts.schema.json
# A scenario is the facts of one run. `promptc check` and `promptc snapshot` compile each.
session:
  chat: direct
turn:
  channel: telegram
expect:
  maxTokens: 4000
