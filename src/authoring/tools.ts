import type { Facts, ToolFact } from '../generated/types.js';

export type ToolDefinition = Exclude<ToolFact, string>;

/** The tools that the facts give by more than a name. */
export function toolDefinitions({ session }: Facts): ToolDefinition[] {
  return session?.tools?.filter((tool) => typeof tool !== 'string') ?? [];
}
