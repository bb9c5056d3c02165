import type { BootstrapFile } from '../core/plugin.js';

// The part of OpenClaw's plugin API that promptc uses, as 2026.7 and 2026.9 both have it.

export interface PluginApi {
  readonly config?: unknown;
  readonly logger: Log;
  on(hook: 'before_model_resolve', handler: (event: { prompt?: string }, context: RunContext) => void): void;
  on(hook: 'before_prompt_build', handler: () => { appendContext: string } | undefined): void;
  on(hook: 'llm_input', handler: (event: ModelInput) => void): void;
  on(
    hook: 'agent_end' | 'after_compaction' | 'session_end',
    handler: (event: { success?: boolean }, context: RunContext) => void,
  ): void;
  registerHook(
    event: 'agent:bootstrap',
    handler: (event: { context: BootstrapContext }) => unknown,
    options: { name: string },
  ): void;
  registerTool(factory: (context: ToolContext) => null, options: { name: string }): void;
  registerTextTransforms?(transforms: { input: { from: RegExp; to: string }[] }): void;
}

export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

export interface SessionContext {
  readonly agentId?: string;
  readonly sessionId?: string;
  readonly sessionKey?: string;
  readonly workspaceDir?: string;
}

export interface RunContext extends SessionContext {
  readonly trigger?: string;
  readonly channel?: string;
  readonly chatId?: string;
  readonly senderId?: string;
}

export interface ToolContext extends SessionContext {
  /** Its workspace may then be a copy. */
  readonly sandboxed?: boolean;
  readonly senderIsOwner?: boolean;
  readonly requesterSenderId?: string;
  readonly deliveryContext?: { readonly channel?: string; readonly to?: string };
}

export interface BootstrapContext extends SessionContext {
  readonly cfg?: unknown;
  bootstrapFiles: BootstrapFile[];
}

export interface ModelInput {
  readonly systemPrompt?: string;
  readonly tools?: readonly { readonly name: string; readonly description?: string; readonly parameters?: unknown }[];
}
