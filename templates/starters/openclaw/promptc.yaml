# yaml-language-server: $schema=../../../schemas/config.schema.json
agents:
  defaults:
    # The agent can write to its workspace, so the config and sections stay outside it.
    # To use the workspace of your own OpenClaw home, remove this line and add --openclaw.
    workspace: workspace
    userTimezone: UTC
prompt:
  # Sections read these as {{vars.NAME}}. Try: promptc compile --var language=French
  vars:
    language: English
