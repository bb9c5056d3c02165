// Calls OpenClaw's own prompt builder, with no gateway or watcher around it.
import { CHANNEL, HOST, SESSION, TIME_ZONE } from '../scenario.mjs';

/** The scenario and a turn, in the builder's terms. */
function inputsOf(workspaceDir, turn, promptMode = 'full') {
  return {
    workspaceDir,
    promptMode,
    toolNames: SESSION.tools,
    userTimezone: TIME_ZONE,
    extraSystemPrompt: turn.extra,
    sourceReplyDeliveryMode: turn.delivery === 'message_tool' ? 'message_tool_only' : turn.delivery,
    reasoningLevel: turn.reasoning,
    defaultThinkLevel: turn.thinking,
    reactionGuidance: turn.reactions && { level: turn.reactions, channel: turn.channel },
    runtimeInfo: {
      agentId: 'main',
      sessionKey: promptMode === 'minimal' ? 'agent:main:subagent:1' : 'agent:main:main',
      host: HOST.name,
      os: HOST.os,
      arch: HOST.arch,
      node: HOST.node,
      model: SESSION.model,
      chatType: SESSION.chat,
      channel: turn.channel,
      capabilities: turn.capabilities ?? [],
    },
  };
}

export async function open({ functions, workspace, skillCount }) {
  const load = async ([role, [url, name]]) => [role, (await import(url))[name]];
  const openclaw = Object.fromEntries(await Promise.all(Object.entries(functions).map(load)));

  const loadFiles = async () =>
    openclaw.budgetFiles(openclaw.filterFiles(await openclaw.loadFiles(workspace), 'agent:main:main'), {});
  // Its cheapest path, which skips the bundled, plugin and personal roots. The caps are lifted so that it sees every skill.
  const limits = { maxCandidatesPerRoot: skillCount, maxSkillsLoadedPerSource: skillCount };
  const skillOptions = { workspaceOnly: true, config: { skills: { limits } } };
  const loadSkills = async () => (await openclaw.loadSkills(workspace, skillOptions)).prompt;

  let kept;
  const keep = async () => (kept ??= { contextFiles: await loadFiles(), skillsPrompt: await loadSkills() });
  const compile = async (inputs, skills) => {
    [inputs.contextFiles, inputs.skillsPrompt] = await Promise.all([loadFiles(), skills]);
    return openclaw.render(inputs);
  };

  return {
    compile(turn) {
      const inputs = inputsOf(workspace, turn);
      return () => compile(inputs, loadSkills());
    },
    async compileKeepingSkills(turn) {
      const inputs = inputsOf(workspace, turn);
      const { skillsPrompt } = await keep();
      return () => compile(inputs, skillsPrompt);
    },
    async render(turn) {
      const inputs = { ...inputsOf(workspace, turn), ...(await keep()) };
      return () => openclaw.render(inputs);
    },
    full: () => () => openclaw.render(inputsOf('/workspace', { channel: CHANNEL })),
    minimal: () => () => openclaw.render(inputsOf('/workspace', { channel: CHANNEL }, 'minimal')),
  };
}
