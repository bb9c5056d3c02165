import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';

/** `toEqual`, for a property test that compares large values by the thousand. Node finds equal ones much sooner. */
export function expectEqual(actual, expected) {
  if (!isDeepStrictEqual(actual, expected)) expect(actual).toEqual(expected);
}
