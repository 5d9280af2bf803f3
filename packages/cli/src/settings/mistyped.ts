import { closest, distance } from 'fastest-levenshtein';
import { SETTING_NAMES, variableOf } from './table.ts';

/** The test harness's own variables, and those that Kubernetes makes for a service named `hookline…`. */
const NOT_OURS = /^HOOKLINE_TEST_|_SERVICE_(HOST|PORT)|_PORT_\d+_TCP/;

/** A warning for each variable that looks like a setting and is none. */
export function mistypedSettings(variables: Record<string, string | undefined>): string[] {
  const known = SETTING_NAMES.map(variableOf);
  return Object.keys(variables)
    .filter((name) => /^HOOKLINE_/i.test(name) && !known.includes(name) && !NOT_OURS.test(name))
    .filter((name) => !variables[name]?.startsWith('tcp://'))
    .map((name) => {
      const meant = closest(name.toUpperCase(), known);
      const hint = distance(name.toUpperCase(), meant) <= 4 ? `Did you mean ${meant}?` : 'See hookline serve --help.';
      return `${name} is not a setting, and is ignored. ${hint}`;
    });
}
