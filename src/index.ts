export { type Diagnostic, PromptcError } from './base/diagnostics.js';
export {
  type CacheOptions,
  type Halves,
  type OpenAIOptions,
  toAiSdk,
  toAnthropic,
  toBedrock,
  toGemini,
  toOpenAI,
  toOpenAIChat,
  toOpenClaw,
} from './emit/providers.js';
export type { Config, ContextLimits, Facts, Host, Session, Settings, Turn, TurnView } from './generated/types.js';
export { type Compiler, createCompiler, type Prepared } from './library/compiler.js';
export { type ExcerptOptions, excerptMemory, excerptToolResult, type MemoryExcerpt } from './library/excerpts.js';
export {
  buildAgentSystemPrompt,
  formatSkillsForPrompt,
  type RenderInput,
  resolveAgentSystemPromptConfig,
  resolveGpt5SystemPromptContribution,
  type SkillInput,
} from './library/renderer.js';
export type { CompilerOptions } from './options.js';
export type {
  BootstrapEvent,
  BootstrapFile,
  Contribution,
  Plugin,
  PluginSession,
  PromptBuildResult,
} from './plugin.js';
export type { FileReport, Prompt, SectionReport, SkillReport } from './prompt.js';
