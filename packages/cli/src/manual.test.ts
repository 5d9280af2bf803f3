import { expectFreshDocs } from '@hookline/testkit/generated-docs';
import { COMMANDS } from './commands/index.ts';
import { flagOf, SECTIONS, variableOf } from './settings/table.ts';

const row = (...cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (headings, rows) =>
  [row(...headings), `|${'---|'.repeat(headings.length)}`, ...rows.map((cells) => row(...cells))].join('\n');
const prose = (text) => text.replaceAll('*', '\\*');

function commandSection(spec, parents = []) {
  const options = Object.entries(spec.options ?? {}).map(([flags, help]) => [`\`${flags}\``, prose(help)]);
  return [
    `${'#'.repeat(3 + parents.length)} \`${[...parents, spec.usage].join(' ')}\``,
    prose(
      [`${spec.summary}.`, spec.details, spec.aliases && `Also called \`${spec.aliases}\`.`].filter(Boolean).join(' '),
    ),
    options.length > 0 && table(['flag', 'meaning'], options),
    spec.examples && ['```sh', ...spec.examples.map((example) => `hookline ${example}`), '```'].join('\n'),
    ...(spec.commands ?? []).flatMap((child) => commandSection(child, [spec.usage])),
  ].filter(Boolean);
}

test('the manual lists every setting', () => {
  const sections = Object.entries(SECTIONS).flatMap(([title, settings]) => [
    `## ${title}`,
    table(
      ['variable', 'default', 'meaning'],
      Object.entries(settings).map(([name, { kind, default: fixed, unset = 'none', about }]) => [
        `\`${variableOf(name)}\``,
        fixed ? `\`${fixed}\`` : unset,
        kind === 'pem' ? `${about} (PEM)` : about,
      ]),
    ),
  ]);
  expectFreshDocs('docs/settings.md', sections.join('\n\n'));
  expect([variableOf('kafkaSslCa'), flagOf('kafkaSslCa')]).toEqual(['HOOKLINE_KAFKA_SSL_CA', '--kafka-ssl-ca']);
});

test('the manual lists every command', () => {
  const sections = Object.entries(COMMANDS).flatMap(([title, specs]) => [
    `## ${title}`,
    ...specs.flatMap((spec) => commandSection(spec)),
  ]);
  expectFreshDocs('docs/cli.md', sections.join('\n\n'));
});

test("each example's flags are the command's own", () => {
  const leaves = Object.values(COMMANDS)
    .flat()
    .flatMap((spec) => spec.commands ?? spec);
  for (const { options = {}, settings = [], examples = [] } of leaves) {
    const known = [...Object.keys(options).join(' ').split(/[ ,]+/), ...settings.map(flagOf)];
    expect(known).toEqual(expect.arrayContaining(examples.join(' ').match(/--[a-z-]+/g) ?? []));
  }
});
