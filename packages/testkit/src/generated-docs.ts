import { readFileSync, writeFileSync } from 'node:fs';

const GENERATED = /(?<=<!-- generated -->\n)[\s\S]*?(?=<!-- \/generated -->)/;

/**
 * Fails unless the page holds `markdown` between the lines `<!-- generated -->` and `<!-- /generated -->`.
 * With `UPDATE_DOCS=1` it writes it there first. The path is from the repository's root.
 */
export function expectFreshDocs(path, markdown) {
  const page = readFileSync(path, 'utf8');
  if (!GENERATED.test(page)) throw new Error(`${path} has no <!-- generated --> … <!-- /generated --> section.`);
  const fresh = page.replace(GENERATED, () => `${markdown.trim()}\n`);
  if (fresh === page) return;
  if (!process.env.UPDATE_DOCS) throw new Error(`${path} is out of date. Run this test with UPDATE_DOCS=1.`);
  writeFileSync(path, fresh);
}
