# yaml-language-server: $schema=../../../schemas/config.schema.json
agents:
  defaults:
    # The agent can write to its workspace, so the config and sections stay outside it.
    workspace: workspace
    userTimezone: UTC
prompt:
  # Keeps only the built-in sections that suit any agent.
  builtins: plain
  product:
    name: My App
  # The tools of a run that names none. A conversation takes those of its request instead.
  tools: [read, search]
  # Sections read these as {{vars.NAME}}. Try: promptc compile --var language=French
  vars:
    language: English
