import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';

/** The words of each line, without comments. A system without the file has no such rules. */
function wordsOf(path: string): string[][] {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines.map((line) =>
    line
      .replace(/[#;].*/, '')
      .trim()
      .toLowerCase()
      .split(/\s+/),
  );
}

/** hosts(5): each name's addresses. */
export function readHosts(path: string): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const [address = '', ...names] of wordsOf(path)) {
    if (isIP(address)) for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}

/** resolv.conf(5): its name servers, as one text to compare. */
export const readNameServers = (path: string): string =>
  wordsOf(path)
    .filter(([keyword]) => keyword === 'nameserver')
    .join();

/** resolv.conf(5): gives, for a name, the full names to ask for in turn. */
export function readSearchRule(path: string): (name: string) => string[] {
  let domains: string[] = [];
  let ndots = 1;
  for (const [keyword, ...values] of wordsOf(path)) {
    if (keyword === 'search' || keyword === 'domain') domains = values.filter((domain) => domain !== '.');
    if (keyword === 'options') ndots = Number(/ndots:(\d+)/.exec(values.join(' '))?.[1] ?? ndots);
  }
  return (name) => {
    if (name.endsWith('.')) return [name];
    const extended = domains.map((domain) => `${name}.${domain}`);
    return name.split('.').length > ndots ? [name, ...extended] : [...extended, name];
  };
}
