export { type Diagnostic, PromptcError } from './base/diagnostics.js';
export type { Halves } from './emit/blocks.js';
export { type OpenAIOptions, toOpenAI, toOpenAIChat } from './emit/openai.js';
export { type CacheOptions, toAiSdk, toAnthropic, toBedrock, toGemini, toOpenClaw } from './emit/providers.js';
export type { Settings } from './generated/types.js';
export { type Compiler, createCompiler, type Prepared } from './library/compiler.js';
export {
  type ContextLimits,
  type ExcerptOptions,
  type Excerpts,
  excerptMemory,
  excerptToolResult,
  type MemoryExcerpt,
  type MemoryRequest,
  type ToolResultOptions,
} from './library/excerpts.js';
export type { Facts, Host, Session, Tool, Turn } from './library/facts.js';
export {
  buildAgentSystemPrompt,
  formatSkillsForPrompt,
  type RenderInput,
  resolveAgentSystemPromptConfig,
  resolveGpt5SystemPromptContribution,
  type SkillInput,
  type SkillListOptions,
} from './library/renderer.js';
export type { CompilerOptions, Config } from './options.js';
export type {
  BootstrapEvent,
  BootstrapFile,
  Contribution,
  Plugin,
  PluginSession,
  PromptBuildEvent,
  PromptBuildResult,
  TurnView,
} from './plugin.js';
export type { FileReport, Prompt, SectionReport, SkillReport } from './prompt.js';
