import type { EditRoute } from '../../authoring/edit-route.js';
import type { SharedFlags } from '../flags.js';
import { displayPath, type Paint } from '../terminal.js';

/** Those of `flags` that `eject` needs, to work on the same project. */
export function projectFlagsOf(flags: SharedFlags): string[] {
  const paths = (['config', 'workspace', 'sections'] as const).flatMap((name) => {
    const value = flags[name];
    return value === undefined ? [] : [`--${name}`, value];
  });
  return flags.openclaw ? ['--openclaw', ...paths] : paths;
}

export function formatRoute(route: EditRoute, paint: Paint): string {
  return 'command' in route
    ? `To edit a built-in section, copy it out first: ${paint('bold', route.command)}`
    : `The built-in sections are edited in place here, as in ${paint('bold', displayPath(route.file))}.`;
}
