import { commandLine, type EditRoute } from '../../authoring/edit-route.js';
import type { SharedFlags } from '../flags.js';
import { displayPath, type Paint } from '../terminal.js';

/** Those of `flags` that another command needs, to work on the same project. */
export function projectFlagsOf(flags: SharedFlags): string[] {
  const paths = (['config', 'workspace', 'sections'] as const).flatMap((name) => {
    const value = flags[name];
    return value === undefined ? [] : [`--${name}`, value];
  });
  return flags.openclaw ? ['--openclaw', ...paths] : paths;
}

/** A command to suggest, in quotes. Without the project's flags, it would work on the defaults instead. */
export function nextCommand(command: string, flags: SharedFlags): string {
  return `"${commandLine([...command.split(' '), ...projectFlagsOf(flags)])}"`;
}

export function formatRoute(route: EditRoute, paint: Paint): string {
  return 'command' in route
    ? `To edit a built-in section, copy it out first: ${paint('bold', route.command)}`
    : `The built-in sections are edited in place here, as in ${paint('bold', displayPath(route.file))}.`;
}
