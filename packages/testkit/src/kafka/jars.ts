import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

export const KAFKA_VERSION = '4.4.0';

const ARTIFACTS = [
  ['org.apache.kafka', 'kafka_2.13', KAFKA_VERSION],
  ['org.apache.kafka', 'kafka-tools', KAFKA_VERSION],
  ['org.slf4j', 'slf4j-simple', '1.7.36'],
];

const POM = `<project>
  <modelVersion>4.0.0</modelVersion><groupId>hookline</groupId><artifactId>kafka</artifactId><version>1</version>
  <dependencies>${ARTIFACTS.map(
    ([group, name, version]) =>
      `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>`,
  ).join('')}</dependencies>
</project>`;

const ADVICE =
  'Install Java 17 or later and Maven (on Debian: apt-get install default-jre-headless maven). Tests that share one ' +
  'broker can use a Docker engine instead. `npm run test:node` runs the tests that need Node alone.';

export const run = promisify(execFile);

/** Modules load as CommonJS under jest and as ES modules under tsx, so the checkout is found from the working folder. */
function checkout(folder = process.cwd()): string {
  if (existsSync(join(folder, 'turbo.json'))) return folder;
  if (dirname(folder) === folder) throw new Error('run this from inside the Hookline checkout');
  return checkout(dirname(folder));
}

async function need(program: string) {
  await run(program, ['-version']).catch((cause) => {
    throw new Error(`cannot run Kafka without ${program}. ${ADVICE}`, { cause });
  });
}

/** The class path of Apache's broker and tools, which Maven fetches once into `.cache/`. */
export async function kafkaClassPath(): Promise<string> {
  const jars = join(checkout(), '.cache', `kafka-${KAFKA_VERSION}`);
  await need('java');
  if (!existsSync(jars)) {
    await need('mvn');
    await mkdir(dirname(jars), { recursive: true });
    const work = await mkdtemp(`${jars}-`);
    try {
      await writeFile(join(work, 'pom.xml'), POM);
      await run('mvn', ['-B', '-q', 'dependency:copy-dependencies', '-DoutputDirectory=jars'], { cwd: work });
      // The folder appears whole or not at all, and another process may have made it meanwhile.
      await rename(join(work, 'jars'), jars).catch((error) => {
        if (!existsSync(jars)) throw error;
      });
    } catch (cause) {
      throw new Error(`Maven could not fetch Kafka ${KAFKA_VERSION}: ${cause.stdout || cause.message}`, { cause });
    } finally {
      await rm(work, { recursive: true, force: true });
    }
  }
  return join(jars, '*');
}
